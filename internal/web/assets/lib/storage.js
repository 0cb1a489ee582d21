// What a page remembers. A browser that blocks storage can still vote, and forgets at the next load.

// A page in a frame has a memory apart, or the site around it could trick a press out of whoever is signed in here.
const PREFIX = parent === window ? "ovation:" : "ovation-framed:";

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} Area */

export class Memory {
  /** @type {Map<string, string | undefined>} */
  #unsaved = new Map();

  /** @param {() => Area} area A function, since a browser may throw at the mere mention of its storage. */
  constructor(area, prefix = PREFIX) {
    this.area = area;
    this.prefix = prefix;
  }

  /** @param {string} name */
  get(name) {
    if (this.#unsaved.has(name)) return this.#unsaved.get(name);
    try {
      return this.area().getItem(this.prefix + name) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** @param {string} name @returns {any} */
  getJSON(name) {
    return JSON.parse(this.get(name) ?? "null") ?? undefined;
  }

  /** @param {string} name @param {object | undefined} value */
  setJSON(name, value) {
    this.set(name, JSON.stringify(value));
  }

  /** @param {string} name @param {string | undefined} value */
  set(name, value) {
    try {
      if (value === undefined) this.area().removeItem(this.prefix + name);
      else this.area().setItem(this.prefix + name, value);
      this.#unsaved.delete(name);
    } catch {
      this.#unsaved.set(name, value);
    }
  }
}

export const browserMemory = new Memory(() => localStorage);
export const tabMemory = new Memory(() => sessionStorage);
