// Says what is wrong with a field, beside it, in the page's language and the user's time zone.
/** @import { Control } from "./fields.js" */
import { Refusal } from "./api.js";
import { h } from "./dom.js";
import { controlsOf, Mistake } from "./fields.js";
import { moment } from "./format.js";
import { t } from "./language.js";
import { explain } from "./sentences.js";

const INSTANT = /^\d{4}-\d\d-\d\dT/;

/**
 * The API gives every fault in a value the code INVALID, so only its English message tells them apart.
 * Each pattern's named groups fill the placeholders of the page's own message.
 * @type {[RegExp, string][]}
 */
const MESSAGE_KEYS = [
  [/must not be blank/, "invalid.blank"],
  [/has (?<length>\d+) characters; the limit is (?<limit>\d+)/, "invalid.long"],
  [/it must be from (?<low>\d+) to (?<high>\d+)/, "invalid.range"],
  [/must be a whole number/, "invalid.whole"],
  [/must be above 0/, "invalid.positive"],
  [/must not be negative/, "invalid.negative"],
  [/(must be at most|is too large; the limit is) (?<high>[\d.]+)/, "invalid.high"],
  [/is not a number;/, "invalid.number"],
  [/has more than (?<limit>\d+) decimals/, "invalid.decimals"],
  [/may be a thousands separator/, "invalid.separator"],
  [/ISO 4217/, "invalid.currency"],
  [/must be a URL that begins/, "invalid.scheme"],
  [/has a space or a line break|has a control character/, "invalid.linkSpace"],
  [/the same link twice|https:\/\/ twice/, "invalid.linkTwice"],
  [/host name|has a port/, "invalid.host"],
  [/a user name or a password/, "invalid.credentials"],
  [/has more than (?<limit>\d+) groups/, "invalid.groups"],
  [/needs from (?<low>\d+) to (?<high>\d+) options/, "invalid.options"],
  [/a show may have up to (?<limit>\d+) polls/, "invalid.polls"],
  [/the same as an earlier option/, "invalid.sameOption"],
  [/fewer than the (?<low>\d+) that a ballot/, "invalid.fewOptions"],
  [/\((?<end>\S+)\) no later than it \w+ \((?<start>\S+)\)/, "invalid.period"],
  [/below the (?<low>\d+) already claimed/, "invalid.belowClaimed"],
  [/from 1 to (?<limit>\d+) letters, digits/, "invalid.code"],
  [/must be given, and not both/, "invalid.discount"],
  [/write a colour/, "invalid.colour"],
  [/CIDR range/, "invalid.network"],
  [/is in the future/, "invalid.future"],
  [/which has passed/, "invalid.past"],
  [/has not closed/, "invalid.notClosed"],
  [/a roll with unequal weights/, "invalid.unequalWeights"],
  [/ELIGIBLE needs a roll/, "invalid.noVoters"],
  [/is "(?<id>.*)", which differs from "(?<other>.*)" only in letter case/, "ids.sameButCase"],
  [/is the same user as/, "ids.sameUser"],
  [/is your own id/, "ids.own"],
];

/** Returns a sentence for the user, without the API's name for the field. @param {unknown} error */
export function describe(error) {
  if (error instanceof Mistake) return error.message;
  if (!(error instanceof Refusal) || error.code !== "INVALID") return explain(error);
  for (const [pattern, key] of MESSAGE_KEYS) {
    const match = error.message.match(pattern);
    if (!match) continue;
    const values = Object.entries(match.groups ?? {});
    const local = values.map(([name, text]) => [name, INSTANT.test(text) ? moment(text) : text]);
    return t(key, Object.fromEntries(local));
  }
  return t("invalid.other", { reason: error.message.replace(error.field.join("."), "").trim() });
}

/**
 * Finds the visible control whose name matches the longest part of a refusal's path. For the path
 * input.options.2.label, that is the control named options.2.label, or else the one named options.
 * @param {HTMLFormElement} form @param {unknown} error
 */
export function controlAtFault(form, error) {
  const path = error instanceof Refusal ? error.field : [];
  const controls = controlsOf(form).filter((control) => control.getClientRects().length > 0);
  for (let length = path.length; length > 0; length--) {
    for (let start = 0; start + length <= path.length; start++) {
      const name = path.slice(start, start + length).join(".");
      const control = controls.find((each) => each.name === name);
      if (control) return control;
    }
  }
  return undefined;
}

/** @param {Control} control @param {string} sentence */
export function showProblem(control, sentence) {
  clearProblem(control);
  const id = `problem-${control.form?.id}-${control.name}`;
  // Hidden from the label's name, and read as the control's description instead.
  const note = h("span", { id, class: "problem", "aria-hidden": "true" }, sentence);
  const label = control.closest("label");
  if (label) label.append(note);
  else control.after(note);
  control.setAttribute("aria-invalid", "true");
  control.setAttribute("aria-describedby", id);
}

/** @param {Element} control */
export function clearProblem(control) {
  if (!control.hasAttribute("aria-invalid")) return;
  document.getElementById(control.getAttribute("aria-describedby") ?? "")?.remove();
  control.removeAttribute("aria-invalid");
  control.removeAttribute("aria-describedby");
}

/**
 * Shows what the browser can tell is wrong, and returns those controls. The browser's own bubbles
 * would be in its language, and not in the page's.
 * @param {HTMLFormElement} form
 */
export function validate(form) {
  return controlsOf(form).filter((control) => {
    const sentence = control.willValidate && problemOf(control);
    if (sentence) showProblem(control, sentence);
    else clearProblem(control);
    return sentence;
  });
}

/** @param {Control} control */
function problemOf(control) {
  const { validity, value, type } = control;
  if (type === "datetime-local" && (validity.badInput || value)) {
    const year = new Date(value).getUTCFullYear();
    if (!(year >= 1970 && year <= 9999)) return t("invalid.time");
  }
  if (validity.badInput) return t("invalid.number");
  if (validity.valueMissing || (control.required && !value.trim())) return t("invalid.blank");
  if (validity.rangeUnderflow) return t("invalid.low", { low: control.getAttribute("min") ?? "" });
  if (validity.rangeOverflow) return t("invalid.high", { high: control.getAttribute("max") ?? "" });
  if (validity.stepMismatch && type === "number") return t("invalid.whole");
  return "";
}
