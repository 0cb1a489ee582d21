// The forms that add a site's own items to a board: one at a time, or from a spreadsheet after a preview.
/** @import { Fault } from "./sheet-items.js" */
import { onPress } from "../lib/action.js";
import { Refusal } from "../lib/api.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { Mistake, namesIn } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { hasMessage, t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { describe } from "../lib/problems.js";
import { inBatches } from "./batches.js";
import { readItems } from "./sheet-items.js";
import { sendStep } from "./staff.js";

const MAX_ITEMS_A_CALL = 1000;
const PREVIEWED_ROWS = 50;
const PUT = gql(`mutation($board: ID!, $items: [ItemInput!]!) {
  articlesPut(board: $board, items: $items) { userErrors { code message field } }
}`);

/** @param {string} board Its id. @param {() => unknown} afterChange */
export function offerItems(board, afterChange) {
  const dialog = onSubmit(byId("item-form", HTMLFormElement), async (fields, { attempt }) => {
    const { key = "", title = "", link, body, groups } = fields;
    const item = { key, title, link, body, groups: groups ? namesIn(groups) : undefined };
    await sendStep(PUT, { board, items: [item] }, attempt).finally(afterChange);
    toast(t("items.saved", { count: 1 }));
  });
  onPress(byId("add-item"), () => dialog.open({}, board));
  offerSheet(board, afterChange);
}

/** @param {string} board @param {() => unknown} afterChange */
function offerSheet(board, afterChange) {
  const sheet = byId("items-sheet", HTMLTextAreaElement);
  let saved = 0;
  const dialog = onSubmit(
    byId("items-form", HTMLFormElement),
    async (_, { attempt }) => {
      saved = 0;
      const { items, lines, faults } = readItems(sheet.value);
      if (faults.length > 0) throw new Mistake("sheet", sentenceOf(faults[0]));
      if (items.length === 0) throw new Mistake("sheet", t("items.none"));
      try {
        for (const batch of inBatches(items, MAX_ITEMS_A_CALL)) {
          await sendStep(PUT, { board, items: batch }, attempt);
          saved += batch.length;
        }
      } catch (error) {
        throw withLine(error, lines.slice(saved));
      } finally {
        afterChange();
      }
      toast(t("items.saved", { count: saved }));
    },
    () => (saved > 0 ? [" ", t("items.partly", { count: saved })] : undefined),
  );
  sheet.addEventListener("input", () => showPreview(sheet.value));
  onPress(byId("paste-items"), () => {
    dialog.open({}, board);
    showPreview(sheet.value);
  });
}

/** @param {Fault} fault */
function sentenceOf({ line, key, values }) {
  return t("ids.line", { line: String(line), problem: t(key, values) });
}

/** Says which line and column a refusal is about. @param {unknown} error @param {number[]} lines Those of the refused call. */
function withLine(error, lines) {
  const [, position, part] = error instanceof Refusal ? error.field : [];
  const line = lines[Number(position)];
  if (!line || !hasMessage(`setting.${part}`)) return error;
  const values = { line: String(line), column: t(`setting.${part}`), problem: describe(error) };
  return new Mistake("sheet", t("items.refused", values));
}

/** @param {string} text */
function showPreview(text) {
  const { items, faults } = readItems(text);
  const rows = items.slice(0, PREVIEWED_ROWS).map(({ key, title, link, body, groups }) => {
    const cells = [key, title, link, body?.slice(0, 80), groups?.join(", ")];
    return h("tr", {}, ...cells.map((cell) => h("td", { dir: "auto" }, cell ?? "")));
  });
  byId("items-rows").replaceChildren(...rows);
  const found = t("items.found", { count: items.length });
  setText("items-summary", faults.length > 0 ? sentenceOf(faults[0]) : found);
  showOnly({ "items-preview": text.trim() });
}
