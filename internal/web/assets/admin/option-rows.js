// A row of fields for each of a poll's options. The form's hidden field "options" holds them all as
// JSON, so that the form compares, keeps and restores them as it does any other field.
import { onPress } from "../lib/action.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";

const LEAST_ROWS = 2;
const LAST_WORD_IS_URL = /^(.*?)\s*(https?:\/\/\S+)$/i;

/** @typedef {{label: string, imageUrl?: string | null, canWin?: boolean}} Option */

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

/**
 * Returns a function that draws the rows from the hidden field. While the form has the class
 * wording-fixed, only the pictures can be changed.
 * @param {HTMLFormElement} form
 */
export function optionRows(form) {
  const packed = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("options"));
  const list = /** @type {HTMLElement} */ (form.querySelector(".option-rows"));
  const inputsOf = (/** @type {Element} */ row) => [...row.querySelectorAll("input")];

  const isFixed = () => form.classList.contains("wording-fixed");

  /** Numbers the rows and returns their options. A field has the name by which a refusal would call it. */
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
  onPress(/** @type {HTMLElement} */ (form.querySelector(".add-option")), () =>
    rowsChanged(inputsOf(list.appendChild(newRow()))[0]),
  );
  form.addEventListener("reset", () => list.replaceChildren());

  return () => {
    if (!list.hasChildNodes() || readRows() !== packed.value) {
      list.replaceChildren(...unpackOptions(packed.value).map((option) => newRow(option)));
      while (list.children.length < LEAST_ROWS) list.append(newRow());
      readRows();
    }
    for (const [label, , wins] of [...list.children].map(inputsOf)) {
      label.readOnly = wins.disabled = isFixed();
    }
  };
}
