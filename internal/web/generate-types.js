// Writes the pages' types into the folder generated, from schema.graphqls and each gql(…) in assets.
// It fails on an operation or a fragment that the schema refuses.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codegen } from "@graphql-codegen/core";
import * as schemaPlugin from "@graphql-codegen/typescript";
import * as operationsPlugin from "@graphql-codegen/typescript-operations";
import * as graphql from "graphql";
import { config as recipe } from "../../clients/recipes/codegen.js";

const CALLS = /\bgql\(\s*([`"])(.*?)\1/gs;
const SPREADS = /(?<=\.\.\.)\w+/g;
const REFUSALS = "userErrors { code message field }";
// A fragment that is used only as a type is no fault.
const RULES = [...graphql.specifiedRules, selectsRefusals].filter(
  (rule) => rule !== graphql.NoUnusedFragmentsRule,
);

const web = process.argv[2] ?? import.meta.dirname;
const schemaText = readFileSync(join(import.meta.dirname, "../../schema.graphqls"), "utf8");

/** @type {Map<string, graphql.ExecutableDefinitionNode>} Each definition, by its text. */
const definitions = new Map();
for (const file of readdirSync(join(web, "assets"), { recursive: true, encoding: "utf8" })) {
  if (!file.endsWith(".js")) continue;
  const code = readFileSync(join(web, "assets", file), "utf8");
  for (const { 2: text, index } of code.matchAll(CALLS)) {
    const line = code.slice(0, code.indexOf(text, index)).split("\n").length;
    if (definitions.has(text)) continue;
    definitions.set(text, parse(new graphql.Source(text, file, { line, column: 1 })));
  }
}

/** @type {graphql.DocumentNode} */
const document = { kind: graphql.Kind.DOCUMENT, definitions: [...definitions.values()] };
const faults = graphql.validate(graphql.buildSchema(schemaText), document, RULES);
if (faults.length > 0) fail(faults);

await write("schema.ts", schemaPlugin, []);
await write("operations.ts", operationsPlugin, [
  'import type * as Schema from "./schema.js";',
  'import type { Fragment, Operation } from "../assets/lib/operation.js";',
  `export interface Documents {\n${[...definitions].map(entryOf).join("\n")}\n}`,
]);

/**
 * `request` finds a refusal in userErrors. Without them, it would return one as a success.
 * @param {graphql.ValidationContext} context @returns {graphql.ASTVisitor}
 */
function selectsRefusals(context) {
  return {
    SelectionSet(node) {
      const type = context.getParentType();
      if (!graphql.isObjectType(type) || !type.getFields().userErrors) return;
      if (graphql.print(node).replace(/\s+/g, " ").includes(REFUSALS)) return;
      context.reportError(new graphql.GraphQLError(`Select ${REFUSALS}.`, { nodes: node }));
    },
  };
}

/** Operations get a name here, because their types are named after it. @param {graphql.Source} source */
function parse(source) {
  try {
    const [definition] = /** @type {graphql.ExecutableDefinitionNode[]} */ (
      graphql.parse(source).definitions
    );
    if (definition.kind === graphql.Kind.FRAGMENT_DEFINITION) return definition;
    /** @type {graphql.NameNode} */
    const name = { kind: graphql.Kind.NAME, value: `Operation${definitions.size}` };
    return { ...definition, name };
  } catch (error) {
    return fail([error]);
  }
}

/** @param {[string, graphql.ExecutableDefinitionNode]} entry */
function entryOf([text, definition]) {
  const name = definition.name?.value;
  const type =
    definition.kind === graphql.Kind.FRAGMENT_DEFINITION
      ? `Fragment<"${name}">`
      : `Operation<${name}, ${name}Variables>`;
  const spreads = [...new Set(text.match(SPREADS))].map((spread) => `Fragment<"${spread}">`);
  return `  ${JSON.stringify(text)}: { type: ${type}; spreads: [${spreads}] };`;
}

/** @param {string} filename @param {typeof schemaPlugin | typeof operationsPlugin} plugin @param {string[]} head */
async function write(filename, plugin, head) {
  const types = await codegen({
    filename,
    schema: graphql.parse(schemaText),
    documents: [{ document }],
    config: {
      ...recipe,
      avoidOptionals: { field: true },
      namingConvention: "keep",
      omitOperationSuffix: true,
      skipTypename: true,
      namespacedImportName: plugin === operationsPlugin ? "Schema" : undefined,
    },
    plugins: [{ plugin: {} }],
    pluginMap: { plugin },
    skipDocumentsValidation: true,
  });
  mkdirSync(join(web, "generated"), { recursive: true });
  writeFileSync(join(web, "generated", filename), [...head, types].join("\n"));
}

/** @param {readonly unknown[]} errors @returns {never} */
function fail(errors) {
  for (const error of errors) console.error(`${error}\n`);
  process.exit(1);
}
