// The form that reads a spreadsheet into a new roll, or into one that exists, after a preview.
/** @import { Submission } from "../lib/forms.js" */
/** @import { SheetRow } from "./sheet.js" */
/** @import { Part } from "./sheet-columns.js" */
/** @import { Fault, Member } from "./sheet-members.js" */
import { perform } from "../lib/action.js";
import { Refusal } from "../lib/api.js";
import { byId, h, setContent, setText, showOnly } from "../lib/dom.js";
import { enter, fieldsOf, Mistake } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { describe } from "../lib/problems.js";
import { inBatches } from "./batches.js";
import { addressOf } from "./records.js";
import { UPDATE_ROLL, weightText } from "./roll-members.js";
import { rowsOf } from "./sheet.js";
import { findHeader, guessColumns } from "./sheet-columns.js";
import { MAX_MEMBERS, readMembers } from "./sheet-members.js";
import { sumOf } from "./sheet-weights.js";
import { sendStep } from "./staff.js";

const MAX_FILE_MB = 10;
const PREVIEWED_ROWS = 50;
const MAX_LISTED = 10;
/** @type {Part[]} */
const PARTS = ["userId", "name", "surname", "weight", "proxyId"];
const CREATE = gql(`mutation($input: RollCreateInput!, $key: String) {
  rollCreate(input: $input, idempotencyKey: $key) { roll { id } userErrors { code message field } }
}`);

const form = byId("import-form", HTMLFormElement);
const sheet = byId("import-sheet", HTMLTextAreaElement);
const selectOf = (/** @type {Part} */ part) => byId(`column-${part}`, HTMLSelectElement);

/**
 * Returns a function that opens the dialog.
 * @param {string} [id] The roll to add to. Without one, the form creates a roll.
 * @param {() => unknown} [afterChange]
 */
export function importDialog(id, afterChange) {
  let rows = rowsOf("");
  /** @type {string | undefined} The shape of the sheet for which the admin has corrected the guess. */
  let corrected;
  const reading = () => readMembers(rows, layoutOf(rows));

  /** @param {boolean} findsHeader False once the admin has said whether there is one. */
  function guess(findsHeader) {
    rows = rowsOf(sheet.value);
    // Mending a line must not undo the admin's choice of columns.
    if (findsHeader && corrected === shapeOf(rows)) return;
    if (findsHeader) enter(form, { hasHeader: findHeader(rows) >= 0 });
    const { header } = layoutOf(rows);
    const body = rows.slice(header + 1);
    const columns = guessColumns(rows[header], body);
    const labels = (rows[header] ?? body[0])?.cells ?? [];
    for (const part of PARTS) {
      const options = labels.map(
        (label, i) => new Option(`${i + 1}. ${label.slice(0, 40)}`, `${i}`),
      );
      if (part !== "userId") options.unshift(new Option(t("value.none"), ""));
      selectOf(part).replaceChildren(...options);
      selectOf(part).value = String(columns[part] ?? "");
    }
  }

  form.addEventListener("input", ({ target }) => {
    if (target === form.elements.namedItem("name")) return;
    if (target === sheet || target === form.elements.namedItem("hasHeader"))
      guess(target === sheet);
    if (target !== sheet && target !== picker) corrected = shapeOf(rows);
    showPreview(reading());
  });
  const picker = byId("import-file", HTMLInputElement);
  picker.addEventListener("change", () => perform(() => takeFile(picker)));

  const dialog = onSubmit(form, async ({ name = "" }, submission) => {
    const { members, lines, faults } = reading();
    if (faults.length > 0) throw new Mistake("sheet", sentenceOf(faults[0]));
    if (members.length === 0) throw new Mistake("sheet", t("sheet.empty"));
    try {
      const saved = await save(id, name, members, lines, submission);
      if (!id && saved && !submission.attempt.signal.aborted)
        location.assign(addressOf("roll", saved));
    } finally {
      afterChange?.();
    }
  });
  setText("import-title", id ? t("rolls.import") : t("rolls.new"));
  showOnly({ "import-name": !id, "import-merges": id });
  byId("import-name").toggleAttribute("disabled", Boolean(id));
  return () => {
    dialog.open({}, id);
    corrected = undefined;
    guess(true);
    showPreview(reading());
  };
}

/** @param {SheetRow[]} rows @returns {import("./sheet-members.js").Layout} */
function layoutOf(rows) {
  const { hasHeader, mark } = fieldsOf(form);
  const chosen = PARTS.filter((part) => selectOf(part).value);
  return {
    header: hasHeader ? Math.max(0, findHeader(rows)) : -1,
    columns: Object.fromEntries(chosen.map((part) => [part, Number(selectOf(part).value)])),
    mark: mark === "." || mark === "," ? mark : undefined,
  };
}

/** Tells one sheet from another by its header, or else by its number of columns. @param {SheetRow[]} rows */
function shapeOf(rows) {
  return rows[findHeader(rows)]?.cells.join() ?? String(rows[0]?.cells.length);
}

/** Puts a file's text in the field, where a bad row can be mended. @param {HTMLInputElement} picker */
async function takeFile(picker) {
  const file = picker.files?.[0];
  if (!file) return;
  const alert = byId("import-alert");
  setText(alert, "");
  // Otherwise choosing the same file again, once it has been mended, would fire no event.
  picker.value = "";
  if (file.size > MAX_FILE_MB * 1e6)
    return setText(alert, t("sheet.tooLarge", { limit: MAX_FILE_MB }));
  // Unlike file.text(), a FileReader follows a byte order mark, and so reads UTF-16 too.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  const text = reader.result;
  if (typeof text !== "string" || text.includes("\0")) return setText(alert, t("sheet.notText"));
  enter(form, { sheet: text, name: fieldsOf(form).name ?? file.name.replace(/\.\w+$/, "") });
  sheet.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Fault} fault */
function sentenceOf({ line, kind, value = "", other = 0 }) {
  const problem = t(`sheet.${kind}`, { value, other: String(other), limit: MAX_MEMBERS });
  return t("ids.line", { line: String(line), problem });
}

/** @param {(string | number)[]} items */
function someOf(items) {
  return items.slice(0, MAX_LISTED).join(", ") + (items.length > MAX_LISTED ? ", …" : "");
}

/** @param {ReturnType<typeof readMembers>} reading */
function showPreview({ members, lines, skipped, outsiders, faults }) {
  const weight = weightText(sumOf(members.map((member) => member.weight ?? "1")));
  const isWeighted = selectOf("weight").value !== "";
  const count = members.length;
  const notes = [
    faults.length === 0 &&
      (isWeighted ? t("rolls.size", { count, weight }) : t("sheet.unweighted", { count })),
    skipped.length > 0 && t("sheet.skipped", { lines: someOf(skipped) }),
    outsiders.length > 0 && t("sheet.outsiders", { ids: someOf(outsiders) }),
    faults.length > 0 && t("sheet.faults", { count: faults.length }),
  ];
  setContent(byId("import-summary"), ...notes.map((note) => (note ? h("p", {}, note) : "")));
  setContent(
    byId("import-faults"),
    ...faults.slice(0, MAX_LISTED).map((fault) => h("li", { class: "problem" }, sentenceOf(fault))),
  );
  const tableRows = members.slice(0, PREVIEWED_ROWS).map(({ userId, name, weight, proxyId }, i) => {
    const cells = [lines[i], userId, name, weight && weightText(weight), proxyId];
    return h("tr", {}, ...cells.map((cell) => h("td", {}, h("bdi", {}, String(cell ?? "")))));
  });
  setContent(byId("import-rows"), ...tableRows);
  setText(
    "import-more",
    count > PREVIEWED_ROWS ? t("sheet.more", { count: count - PREVIEWED_ROWS }) : "",
  );
  showOnly({ "import-preview": count > 0 || faults.length > 0 });
}

/**
 * Returns the roll's id. A sheet that is too large for one request goes in several, each of which is safe to repeat.
 * @param {string | undefined} id @param {string} name @param {Member[]} members @param {number[]} lines
 * @param {Submission} submission
 */
async function save(id, name, members, lines, { attempt, key }) {
  let done = 0;
  try {
    for (const batch of inBatches(members)) {
      if (id) await sendStep(UPDATE_ROLL, { id, input: { put: batch } }, attempt);
      else
        id = (await sendStep(CREATE, { input: { name, members: batch }, key }, attempt)).rollCreate
          .roll?.id;
      done += batch.length;
    }
  } catch (error) {
    if (!(error instanceof Refusal && error.field.some((part) => /^(members|put)$/.test(part))))
      throw error;
    const line = lines[done + Number(error.field.find((part) => /^\d+$/.test(part)))];
    const problem = describe(error);
    throw new Mistake("sheet", line ? t("ids.line", { line: String(line), problem }) : problem);
  }
  return id;
}
