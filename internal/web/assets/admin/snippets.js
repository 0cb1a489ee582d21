// The HTML that puts a board, a poll or a show on another site, ready to copy.
import { onPress } from "../lib/action.js";
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";

/** @param {Record<string, string>} elements The HTML of each, by the NAME of its message snippets.NAME. */
export function offerSnippets(elements) {
  const script = `<script type="module" src="${location.origin}/embed.js"></script>`;
  const rows = Object.entries({ script, ...elements }).map(([name, html]) => {
    const [meaning, code] = [t(`snippets.${name}`), h("code", {}, html)];
    const label = t("snippets.copyOf", { meaning });
    const button = h("button", { type: "button", class: "small", "aria-label": label });
    button.append(t("snippets.copy"));
    onPress(button, () => copy(code));
    const words = h("div", { class: "record" }, h("p", { class: "muted" }, meaning), code);
    return h("li", {}, words, button);
  });
  byId("snippet-list").replaceChildren(...rows);
  showOnly({ snippets: true });
}

/** A page on plain http has no navigator.clipboard, so this copies a selection. @param {HTMLElement} code */
function copy(code) {
  getSelection()?.selectAllChildren(code);
  toast(document.execCommand("copy") ? t("snippets.copied") : t("snippets.selected"));
}
