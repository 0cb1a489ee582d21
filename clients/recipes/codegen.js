/** The `config` of GraphQL Code Generator, which would otherwise leave these scalars untyped. */
export const config = {
  strictScalars: true,
  scalars: {
    Time: "string",
    Decimal: { input: "string | number", output: "string" },
    Int64: "number",
  },
  enumsAsTypes: true,
};
