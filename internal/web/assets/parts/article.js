// The mutations of an article that both the home page and the console send.
import { gql } from "../lib/gql.js";

export const POST = gql(`mutation($input: ArticlePostInput!, $key: String) {
  articlePost(input: $input, idempotencyKey: $key) { article { id title } userErrors { code message field } }
}`);
export const REMOVE = gql(`mutation($id: ID!, $reason: String, $showReason: Boolean!) {
  articleRemove(id: $id, reason: $reason, showReason: $showReason) { userErrors { code message field } }
}`);
