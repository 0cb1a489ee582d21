/** @import { Documents } from "#graphql" */

// GraphQL ignores commas, and no formatted operation has two in a row.
const SEPARATOR = ",,";

/**
 * Marks an operation or a fragment, for which generate-types.js then writes the types.
 * @template {keyof Documents} Text
 * @param {Text} text One definition, as a literal with nothing interpolated.
 * @param {Documents[Text]["spreads"]} fragments Those that it spreads, in that order.
 */
export function gql(text, ...fragments) {
  // The server refuses a fragment that is defined twice.
  const definitions = new Set([text, ...fragments].join(SEPARATOR).split(SEPARATOR));
  return /** @type {Documents[Text]["type"]} */ ([...definitions].join(SEPARATOR));
}
