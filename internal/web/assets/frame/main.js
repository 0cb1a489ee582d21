// What a page does in a frame that embed.js has made. It takes the visitor and the look from the
// site's page around it, the host, and tells that page its height. lib/session.js loads this script.
/** @import { ToFrame, ToHost } from "../embed/messages.js" */
/** @import { Memory } from "../lib/storage.js" */
import { h } from "../lib/dom.js";
import { tabMemory } from "../lib/storage.js";
import { claimsOf } from "../lib/token.js";
import { fitContent } from "./fit.js";
import { takeLook } from "./look.js";

// The server's frame-ancestors has let only an allowed site come this far.
const host = window.name.split(" ")[1];

/** @param {ToHost} message */
const post = (message) => parent.postMessage(message, host);

/**
 * Moves the page's memory to the host, and resolves once that has answered.
 * @param {Memory} memory @param {(token: string) => void} renew Takes the same user's next token.
 */
export async function joinHost(memory, renew) {
  const style = h("link", { rel: "stylesheet", href: "/assets/frame.css" });
  const styled = new Promise((resolve) => {
    style.onload = style.onerror = resolve;
  });
  document.head.append(style);
  /** @type {Map<string, string | undefined>} */
  const kept = new Map();
  /** @type {string | undefined} */
  let siteToken;

  /** @param {string} name @param {string} [value] */
  function keep(name, value) {
    if (name === "token") {
      // A pass that is typed here may be an admin's, and the host has no need of its token.
      tabMemory.set(name, value);
      return offerSignOut();
    }
    post({ type: "keep", name, value, previous: kept.get(name) });
    kept.set(name, value);
  }

  /** Shows the masthead to the holder of a pass, whom the host cannot sign out. */
  function offerSignOut() {
    const hasPass = !siteToken && Boolean(tabMemory.get("token"));
    document.documentElement.classList.toggle("with-pass", hasPass);
  }

  memory.prefix = "";
  memory.area = () => ({
    getItem: (name) =>
      (name === "token" ? (siteToken ?? tabMemory.get(name)) : kept.get(name)) ?? null,
    setItem: keep,
    removeItem: keep,
  });

  /** @type {Promise<ToFrame & {type: "welcome"}>} */
  const welcome = new Promise((resolve) => {
    addEventListener("message", (/** @type {MessageEvent<ToFrame>} */ event) => {
      if (event.source !== parent || event.origin !== host) return;
      const { data } = event;
      if (data.type === "welcome") {
        for (const { name, value } of data.kept) kept.set(name, value);
        siteToken = data.token;
        resolve(data);
      }
      if (data.type === "keep") {
        kept.set(data.name, data.value);
        dispatchEvent(new StorageEvent("storage", { key: data.name }));
      }
      if (data.type === "token") {
        const { token } = data;
        if (token && siteToken && claimsOf(token).sub === claimsOf(siteToken).sub) renew(token);
        siteToken = token;
        // If it is another user's, the session now loads the page anew.
        dispatchEvent(new StorageEvent("storage"));
      }
      if (data.type === "look") {
        takeLook(data.look);
        report();
      }
    });
  });
  let report = () => {};
  post({ type: "hello" });
  const [{ language, look }] = await Promise.all([welcome, styled]);
  takeLook(look);
  report = fitContent(post);
  offerSignOut();
  addEventListener("click", steerLink, true);
  // A link in the frame may have left the language out.
  const address = new URL(location.href);
  if (language !== document.documentElement.lang && !address.searchParams.has("lang")) {
    address.searchParams.set("lang", language);
    location.replace(address);
  }
}

/** Opens any other page in a new tab, since few would let themselves be framed. @param {Event} click */
function steerLink({ target }) {
  const link = target instanceof Element && target.closest("a");
  if (link && (link.origin !== location.origin || link.pathname !== location.pathname)) {
    link.target = "_blank";
  }
}
