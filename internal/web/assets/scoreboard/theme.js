/**
 * Overrides the system's choice, by changing the condition that base.css puts on dark.css.
 * @param {"dark" | "light"} theme
 */
export function forceTheme(theme) {
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=stylesheet]"));
  for (const rule of link.sheet?.cssRules ?? []) {
    if (rule instanceof CSSMediaRule && rule.media.mediaText.includes("prefers-color-scheme")) {
      rule.media.mediaText = theme === "dark" ? "all" : "not all";
    }
  }
}
