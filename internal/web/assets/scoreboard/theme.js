/** @type {CSSMediaRule[] | undefined} Once their condition has been changed, they could not be found again. */
let darkRules;

/**
 * Overrides the system's choice, by changing the condition that base.css puts on dark.css.
 * @param {"dark" | "light"} theme
 */
export function forceTheme(theme) {
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=stylesheet]"));
  darkRules ??= [...(link.sheet?.cssRules ?? [])]
    .filter((rule) => rule instanceof CSSMediaRule)
    .filter((rule) => rule.media.mediaText.includes("prefers-color-scheme"));
  for (const rule of darkRules) rule.media.mediaText = theme === "dark" ? "all" : "not all";
}
