// The file of passes that a mail merge reads.
/** @import { NewPass } from "#graphql" */
import Papa from "../third_party/papaparse/papaparse.cjs";

// A spreadsheet runs a cell that starts with one of these signs, and in many countries a semicolon
// starts a cell too. The server's exports guard theirs in the same way.
const FORMULA = /(^|[;\t\r\n])([\s"']*[=+\-@＝＋－＠])/g;

/** A link that signs the holder in. A browser sends a fragment to no server. @param {NewPass} pass @param {URL} page */
export function linkOf({ code }, page) {
  return new URL(`#pass=${code}`, page).href;
}

/** @param {NewPass[]} passes @param {URL} page */
export function mailMergeFile(passes, page) {
  const rows = passes.map((pass) =>
    [pass.userId, pass.name, pass.code, linkOf(pass, page)].map((cell) =>
      (cell ?? "").replace(FORMULA, "$1'$2"),
    ),
  );
  return `${Papa.unparse([["user_id", "name", "code", "link"], ...rows])}\r\n`;
}
