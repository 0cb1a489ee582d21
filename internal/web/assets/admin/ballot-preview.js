// Shows the question and options of a poll's form as a voter will see them.
import { h } from "../lib/dom.js";
import { fieldsOf } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { colourOf, pictureOf } from "../parts/bars.js";
import { unpackOptions } from "./option-rows.js";

// Without a pause, each half-typed URL would be fetched as a picture.
const TYPING_PAUSE_MS = 400;
const URL_ALONE = /^(https?:\/\/|www\.)\S+$/i;

/** Returns a function that draws it at once. @param {HTMLFormElement} form */
export function ballotPreview(form) {
  const preview = /** @type {HTMLElement} */ (form.querySelector(".ballot-preview"));
  let timer = 0;

  function draw() {
    const { question, options } = fieldsOf(form);
    preview.replaceChildren(
      h("h3", { dir: "auto" }, question ?? t("preview.noQuestion")),
      h("ol", {}, ...unpackOptions(options).map(previewOption)),
    );
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(draw, TYPING_PAUSE_MS);
  });
  return draw;
}

/** @param {import("#schema").PollOptionInput} option @param {number} position */
function previewOption({ label, imageUrl }, position) {
  const warning = h(
    "span",
    { class: "problem" },
    URL_ALONE.test(label) ? t("preview.linkAsLabel") : "",
  );
  // The server completes a link that begins with its host in the same way.
  const completed = imageUrl ? imageUrl.replace(/^(?!https?:\/\/)/i, "https://") : null;
  const picture = pictureOf({ imageUrl: completed }, position);
  picture.querySelector("img")?.addEventListener("error", () => {
    warning.textContent ||= t("preview.noPicture");
  });
  return h(
    "li",
    { class: colourOf(position) },
    picture,
    h("span", {}, h("bdi", {}, label), warning),
  );
}
