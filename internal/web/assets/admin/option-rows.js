// The field for a poll's options, with a row of inputs for each. A hidden textarea holds them all as
// JSON, so that the form compares, keeps and restores them as it does any other value.
/** @import { PollOptionInput as Option } from "#schema" */
/** @import { Fields } from "../lib/fields.js" */
/** @import { Control, Field } from "./field-table.js" */
import { onPress } from "../lib/action.js";
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { listOf } from "./settings.js";

const LEAST_ROWS = 2;
const LAST_WORD_IS_URL = /^(.*?)\s*(https?:\/\/\S+)$/i;

/** @type {Field} */
export const optionRows = {
  control: {
    draw: drawRows,
    read: (fields, name) =>
      unpackOptions(fields[name]).map((option) =>
        isOrdered(fields) ? { ...option, canWin: undefined } : option,
      ),
    fill: (options, name) => ({ [name]: packOptions(options) }),
  },
  list: { unpack: unpackOptions, pack: packOptions, keyOf: (option) => packOptions([option]) },
  words: (options) => listOf(options.map(optionInWords)),
};

/** In a motion or a rating, an option's place says what it means, and none of them wins. @param {Fields} fields */
function isOrdered({ purpose }) {
  return purpose === "motion" || purpose === "rating";
}

/** @param {Option} option */
function optionInWords({ label, imageUrl, canWin }) {
  const notes = [
    imageUrl && h("a", { href: imageUrl, rel: "noopener" }, t("value.picture")),
    canWin === false && t("value.cannotWin"),
  ];
  const noted = notes.flatMap((note) => (note ? [" (", note, ")"] : []));
  return h("span", {}, h("bdi", {}, label), ...noted);
}

/** Returns what the first ballot fixes: all but the pictures. @param {string} packed */
function wordingOf(packed) {
  return packOptions(unpackOptions(packed).map(({ label, canWin }) => ({ label, canWin })));
}

/** @param {Option[]} options */
export function packOptions(options) {
  return JSON.stringify(
    options.map(({ label, imageUrl, canWin }) => ({
      label,
      imageUrl: imageUrl || undefined,
      canWin: canWin === false ? false : undefined,
    })),
  );
}

/** @param {string} [packed] @returns {Option[]} */
export function unpackOptions(packed) {
  return JSON.parse(packed || "[]");
}

/**
 * Reads a pasted list: a line for each option, with its picture's URL after it or on the next line.
 * @param {string} text
 */
function parseList(text) {
  /** @type {Option[]} */
  const options = [];
  for (const line of text.split(/[\r\n]+/).map((each) => each.trim())) {
    const [, label = line, imageUrl] = line.match(LAST_WORD_IS_URL) ?? [];
    const previous = options.at(-1);
    if (!label && previous && !previous.imageUrl) previous.imageUrl = imageUrl;
    else if (line) options.push({ label, imageUrl });
  }
  return options;
}

/** @type {Control["draw"]} */
function drawRows(field, form) {
  const packed = h("textarea", { name: field.name, hidden: "" });
  const list = h("ol", { class: "option-rows" });
  const add = h("button", { type: "button", class: "small add-option" }, t("options.add"));
  const hint = h("small", { class: "options-hint" });
  const legend = h("legend", {}, field.label, " ", hint);
  const element = h("fieldset", { class: "stack" }, legend, packed, list, h("p", {}, add));
  const inputsOf = (/** @type {Element} */ row) => [...row.querySelectorAll("input")];
  const isFixed = () => element.classList.contains("wording-fixed");

  /** Numbers the rows and returns their options. Each input is named by its path in the API, so that a refusal finds it. */
  function readRows() {
    /** @type {Option[]} */
    const options = [];
    for (const [position, row] of [...list.children].entries()) {
      for (const control of row.querySelectorAll("[data-label]")) {
        const key = control.getAttribute("data-label") ?? "";
        control.setAttribute("aria-label", t(key, { number: position + 1 }));
      }
      const [label, picture, wins] = inputsOf(row);
      const option = {
        label: label.value.trim(),
        imageUrl: picture.value.trim(),
        canWin: wins.checked,
      };
      const path =
        option.label || option.imageUrl ? `options.${options.push(option) - 1}` : "blank";
      [label.name, picture.name] = [`${path}.label`, `${path}.imageUrl`];
    }
    return packOptions(options);
  }

  /** @param {Element | null | undefined} focused */
  function rowsChanged(focused) {
    list.dispatchEvent(new Event("input", { bubbles: true }));
    if (focused instanceof HTMLElement) focused.focus();
  }

  /** @param {Option} [option] @returns {HTMLElement} */
  function newRow({ label, imageUrl, canWin } = { label: "" }) {
    const name = h("input", { value: label, dir: "auto", "data-label": "options.label" });
    const picture = h("input", {
      value: imageUrl ?? "",
      inputmode: "url",
      "data-label": "options.picture",
    });
    name.placeholder = t("options.labelHint");
    picture.placeholder = t("options.pictureHint");
    const wins = h("input", { type: "checkbox", "data-label": "options.canWinOf" });
    wins.checked = canWin !== false;
    const check = h("label", { class: "check" }, wins, t("options.canWin"));
    const up = h("button", { type: "button", class: "small", "data-label": "options.up" }, "↑");
    const remove = h(
      "button",
      { type: "button", class: "small", "data-label": "options.remove" },
      "✕",
    );
    const row = h("li", {}, h("div", {}, name), h("div", {}, picture), check, up, remove);

    onPress(up, () => {
      row.previousElementSibling?.before(row);
      rowsChanged(up);
    });
    onPress(remove, () => {
      const neighbour =
        row.nextElementSibling ?? row.previousElementSibling ?? list.appendChild(newRow());
      row.remove();
      rowsChanged(inputsOf(neighbour)[0]);
    });
    // Enter would submit a poll that is half written.
    row.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement))
        return;
      event.preventDefault();
      if (isFixed()) return;
      rowsChanged(inputsOf(row.nextElementSibling ?? list.appendChild(newRow()))[0]);
    });
    name.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain").trim() ?? "";
      if (isFixed() || !/[\r\n]/.test(text)) return;
      event.preventDefault();
      const rows = parseList(text).map((option) => newRow(option));
      row.after(...rows);
      if (!name.value && !picture.value) row.remove();
      rowsChanged(rows.at(-1)?.querySelector("input"));
    });
    return row;
  }

  list.addEventListener("input", () => {
    packed.value = readRows();
  });
  onPress(add, () => rowsChanged(inputsOf(list.appendChild(newRow()))[0]));
  form.addEventListener("reset", () => list.replaceChildren());

  /** @param {{fields: Fields, locked: boolean}} state */
  function update({ fields, locked }) {
    element.classList.toggle("options-ordered", isOrdered(fields));
    setText(hint, isOrdered(fields) ? t(`options.${fields.purpose}Hint`) : t("options.hint"));
    if (!list.hasChildNodes() || readRows() !== packed.value) {
      list.replaceChildren(...unpackOptions(packed.value).map((option) => newRow(option)));
      while (list.children.length < LEAST_ROWS) list.append(newRow());
      readRows();
    }
    const reworded = wordingOf(packed.value) !== wordingOf(packed.defaultValue);
    element.classList.toggle("wording-fixed", locked && !reworded);
    for (const [label, , wins] of [...list.children].map(inputsOf)) {
      label.readOnly = wins.disabled = isFixed();
    }
  }
  return { element, update };
}
