// Builds the page from nodes and text, never from markup, so that users' text stays text.

/**
 * Creates an element. A function among its attributes is a listener: {click: () => …}.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | EventListener>} attributes
 * @param {(Node | string)[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {Kind} */ (element);
}

/**
 * Leaves equal text alone, which a screen reader would announce again.
 * @param {Element | string} target An element or its id.
 * @param {string} text
 */
export function setText(target, text) {
  const element = typeof target === "string" ? byId(target) : target;
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Record<string, unknown>} shown Whether to show the element of each id. */
export function showOnly(shown) {
  for (const [id, visible] of Object.entries(shown)) byId(id).hidden = !visible;
}

/**
 * Unlike the disabled attribute, this lets a button keep the keyboard's focus.
 * @param {HTMLElement} button @param {boolean} enabled
 */
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

/**
 * Like setText, for text with elements in it.
 * @param {Element} element @param {(Node | string)[]} children
 */
export function setContent(element, ...children) {
  const next = h("div", {}, ...children);
  if (next.innerHTML !== element.innerHTML) element.replaceChildren(...next.childNodes);
}

/** Names the page, and the site after it. @param {string} subject */
export function setTitle(subject) {
  document.title = `${subject} · ${document.documentElement.dataset.siteName}`;
}
