// What the four elements share: a shadow tree that keeps styles in and out, and a life that follows their attributes.
import { h } from "../lib/dom.js";
import { setTokenUrl } from "./site-token.js";
import style from "./style.css";

/**
 * @typedef {object} Place Where an element shows itself.
 * @property {HTMLElement} box
 * @property {Record<string, string>} given The attributes that it has, trimmed.
 * @property {AbortSignal} signal Aborts when it leaves the page, or those attributes change.
 */

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @param {unknown} problem Something for the site's developer to mend. */
export function complain(problem) {
  console.error("Ovation:", problem instanceof Error ? problem.message : problem);
}

/**
 * @param {string} tag @param {string[]} attributes The first is required.
 * @param {(place: Place) => unknown} show
 */
export function define(tag, attributes, show) {
  // A page may have the script under two addresses.
  if (customElements.get(tag)) return;

  class Embedded extends HTMLElement {
    static observedAttributes = [...attributes, "token-url"];
    #box = h("div");
    #life = new AbortController();

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.append(this.#box);
      addStyle(root);
    }

    connectedCallback() {
      this.#restart();
    }

    disconnectedCallback() {
      this.#life.abort();
    }

    /** @param {string} name @param {string | null} before @param {string | null} value */
    attributeChangedCallback(name, before, value) {
      if (name === "token-url") setTokenUrl(value?.trim());
      else if (value !== before) this.#restart();
    }

    async #restart() {
      this.#life.abort();
      this.#life = new AbortController();
      const { signal } = this.#life;
      // A script sets attributes one by one, and only the last of those calls goes on from here.
      await Promise.resolve();
      if (signal.aborted || !this.isConnected) return;
      const given = Object.fromEntries(
        [...this.attributes].map(({ name, value }) => [name, value.trim()]),
      );
      this.#box.replaceChildren();
      if (given[attributes[0]]) show({ box: this.#box, given, signal });
      else complain(`<${tag}> needs the attribute ${attributes[0]}`);
    }
  }
  customElements.define(tag, Embedded);
}

/** A site's content security policy may forbid a style element, but not an adopted sheet. @param {ShadowRoot} root */
function addStyle(root) {
  // Newer browsers only: Safari before 16.4 gets the element.
  if (!root.adoptedStyleSheets) return root.append(h("style", {}, style));
  if (!sheet) {
    sheet = new CSSStyleSheet();
    // Newer browsers only: as above.
    sheet.replaceSync(style);
  }
  // Newer browsers only: as above.
  root.adoptedStyleSheets = [sheet];
}
