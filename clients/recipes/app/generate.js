// Writes types.ts for the operations in page.js, with GraphQL Code Generator.
import { readFileSync, writeFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as typescript from "@graphql-codegen/typescript";
import * as operations from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";
import { config } from "../codegen.js";

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

const marked = read("page.js").matchAll(/\/\* GraphQL \*\/ `(.*?)`/gs);
const types = await codegen({
  filename: "types.ts",
  schema: parse(read("../../../schema.graphqls")),
  documents: Array.from(marked, ([, text]) => ({ document: parse(text) })),
  config,
  plugins: [{ typescript: {} }, { operations: {} }],
  pluginMap: { typescript, operations },
});
writeFileSync(new URL("types.ts", import.meta.url), types);
