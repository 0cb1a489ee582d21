// The dialog in which the holder of a pass types its code.
import { showBusy } from "../lib/action.js";
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { explain } from "../lib/sentences.js";
import { tokenForPass } from "../lib/session.js";

export function askForCode() {
  const code = h("input", {
    required: "",
    autocomplete: "off",
    autocapitalize: "characters",
    autocorrect: "off",
    spellcheck: "false",
  });
  const problem = h("p", { class: "notice bad", role: "alert" });
  const form = h(
    "form",
    { class: "stack", submit, reset: () => dialog.close() },
    h("label", {}, t("pass.code"), code),
    h("p", { class: "muted" }, t("pass.where")),
    problem,
    h(
      "p",
      { class: "row end" },
      h("button", { type: "reset" }, t("action.cancel")),
      h("button", { class: "primary" }, t("account.signIn")),
    ),
  );
  const close = () => dialog.remove();
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": t("pass.signIn"), close }, form);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (form.matches(".busy")) return;
    showBusy(form, true);
    setText(problem, "");
    try {
      const token = await tokenForPass(code.value, 1);
      // The page loads anew, as from a sign-in link. That also works where storage is blocked.
      if (dialog.open) location.replace(`#token=${token}`);
    } catch (error) {
      setText(problem, explain(error));
      code.focus();
    }
    showBusy(form, false);
  }

  document.body.append(dialog);
  dialog.showModal();
}
