// Hands out new passes: on the screen, as a file for a mail merge, or as printed slips. The server
// keeps no code, so this is the only time that they are shown.
/** @import { NewPass } from "#graphql" */
import { onPress, perform } from "../lib/action.js";
import { requestWithRetries } from "../lib/api.js";
import { byId, h, setContent, setText, showOnly } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { clearProblem, showProblem } from "../lib/problems.js";
import { agreesTo } from "./dialogs.js";
import { saveFile } from "./downloads.js";
import { linkOf, mailMergeFile } from "./pass-file.js";
import { qrCode } from "./qr-code.js";

export const NEW_PASS = gql("fragment NewPass on Pass { userId name roles code }");

const LOOPBACK_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/;
const SIGN_IN = gql(`mutation($code: String!) {
  passSignIn(code: $code) { token expiresAt userErrors { code message field } }
}`);

const dialog = byId("handout", HTMLDialogElement);
const address = byId("handout-address", HTMLInputElement);
/** @type {NewPass[]} */
let passes = [];
let isSaved = false;

/** On a phone, localhost is the phone, so a link for one uses the server's address on the local network. */
export function originForPhones() {
  return (LOOPBACK_HOST.test(location.hostname) && dialog.dataset.localOrigin) || location.origin;
}

/** @param {NewPass[]} made @param {string} [path] The page that their links open. */
export function handOut(made, path) {
  passes = made;
  const [{ roles, code }] = passes;
  const isOne = passes.length === 1;
  isSaved = isOne;
  const isForConsole =
    isOne && roles.some((role) => ["ADMIN", "OBSERVER", "MODERATOR"].includes(role));
  address.value = originForPhones() + (path ?? (isForConsole ? "/admin" : "/"));
  setText("handout-title", t("handout.title", { count: passes.length }));
  showOnly({ "handout-one": isOne, "handout-program": false });
  render();
  dialog.showModal();
  if (isOne && code && roles.some((role) => role === "DISPLAY" || role === "CHECKOUT"))
    perform(() => showToken(code));
}

/** Returns the page that the links open, or else says beside its field what is wrong with it. */
function pageOfLinks() {
  clearProblem(address);
  if (address.validity.valid && /^https?:\/\//i.test(address.value)) return new URL(address.value);
  showProblem(address, t("invalid.scheme"));
  return undefined;
}

function render() {
  const page = pageOfLinks();
  showOnly({ "handout-loopback": page && LOOPBACK_HOST.test(page.hostname) });
  if (!page || passes.length > 1) return;
  setContent(byId("handout-slip"), slipOf(passes[0], page));
  setText("handout-link", linkOf(passes[0], page));
}

/** A feed's address and a shop's settings take a token, and not a code. @param {string} code */
async function showToken(code) {
  const { token, expiresAt } = (await requestWithRetries(SIGN_IN, { code })).passSignIn;
  if (!token || !expiresAt || passes[0]?.code !== code) return;
  setText("handout-token-meaning", t("handout.token", { time: moment(expiresAt) }));
  setText("handout-token", token);
  showOnly({ "handout-program": true });
}

/** @param {NewPass} pass @param {URL} page */
function slipOf(pass, page) {
  const { userId, name, code } = pass;
  const words = h(
    "div",
    {},
    h("strong", { dir: "auto" }, name ?? userId),
    name && name !== userId ? h("p", { dir: "auto" }, userId) : "",
    h("code", {}, code ?? ""),
    h(
      "p",
      {},
      ...phrase("handout.howTo", { address: page.host + page.pathname.replace(/\/$/, "") }),
    ),
  );
  return h("div", { class: "slip" }, qrCode(linkOf(pass, page), t("handout.qr")), words);
}

address.addEventListener("input", render);
onPress(byId("save-passes"), () => {
  const page = pageOfLinks();
  if (!page) return;
  saveFile(new Blob([mailMergeFile(passes, page)]), "passes.csv");
  isSaved = true;
});
onPress(byId("print-passes"), () => {
  const page = pageOfLinks();
  if (!page) return;
  byId("slips").replaceChildren(...passes.map((pass) => slipOf(pass, page)));
  isSaved = true;
  print();
});
onPress(byId("handout-done"), async () => {
  if (!isSaved && !(await agreesTo("handout.discard"))) return;
  passes = [];
  for (const id of ["slips", "handout-slip", "handout-link", "handout-token"]) setText(id, "");
  dialog.close();
});
// Only Done closes the dialog, since a stray Escape would lose every code. A browser lets a page
// cancel only the first Escape, so the dialog is opened again instead.
dialog.addEventListener("close", () => passes.length > 0 && dialog.showModal());
addEventListener("beforeunload", (event) => {
  if (passes.length > 0 && !isSaved) event.preventDefault();
});
