// One of the server's pages in a frame. This side hands it the visitor and the site's look, and fits
// the frame to its content. The other side is frame/main.js.
/** @import { Place } from "./element.js" */
/** @import { Change, Look, ToFrame, ToHost } from "./messages.js" */
import { backOff } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { allKept, keep, kept, keptListeners, SERVER } from "./kept.js";
import { siteToken, tokenListeners } from "./site-token.js";
import { explain, language, t } from "./words.js";

/**
 * @param {Omit<Place, "given">} place @param {string} path
 * @param {Record<string, string | undefined>} [query]
 */
export function showFrame({ box, signal }, path, query) {
  const address = new URL(path, SERVER);
  for (const [name, value] of Object.entries({ ...query, lang: language() })) {
    if (value) address.searchParams.set(name, value);
  }
  // Unlike its address, a frame's name lasts when a link in it is followed.
  const name = `ovation ${location.origin}`;
  const frame = h("iframe", { src: address.href, name, title: t("embed.frame") });
  const status = h("div", { role: "status" });
  /** @param {ToFrame} message */
  const post = (message) => frame.contentWindow?.postMessage(message, SERVER);
  let isWelcomed = false;
  /** Until then the frame has the site's origin, and the welcome will have all that it needs. @param {ToFrame} message */
  const update = (message) => isWelcomed && post(message);

  async function welcome() {
    // The visitor has followed a link far down in the frame, and the new page begins at its top.
    const hasFocus = /** @type {ShadowRoot} */ (frame.getRootNode()).activeElement === frame;
    if (hasFocus && frame.getBoundingClientRect().top < 0) frame.scrollIntoView();
    for (let attempt = 1; !signal.aborted; attempt++) {
      try {
        const token = await siteToken();
        status.textContent = "";
        isWelcomed = true;
        const look = lookOf(frame);
        return post({ type: "welcome", language: language(), look, kept: allKept(), token });
      } catch (error) {
        status.textContent = explain(error);
        await backOff(attempt, attempt);
      }
    }
  }

  /** @param {MessageEvent<ToHost>} event */
  function receive({ source, origin, data }) {
    if (source !== frame.contentWindow || origin !== SERVER) return;
    if (data.type === "hello") welcome();
    if (data.type === "fit") {
      frame.style.height = `${data.height}px`;
      // A browser paints a frame opaque if its colour scheme is not that of the page inside.
      frame.style.colorScheme = data.scheme;
      frame.title = data.title;
    }
    if (data.type === "keep") {
      // Two frames may each sign a guest in at once. The first stands, and the other is told.
      const isLate = data.name === "guest" && data.previous !== kept("guest");
      if (isLate) post({ type: "keep", name: "guest", value: kept("guest") });
      else keep(data.name, data.value, frame);
    }
  }

  /** @param {Change} change @param {unknown} source */
  const onKept = (change, source) => source !== frame && update({ type: "keep", ...change });
  /** @param {string | undefined} token */
  const onToken = (token) => update({ type: "token", token });
  keptListeners.add(onKept);
  tokenListeners.add(onToken);
  signal.addEventListener("abort", () => {
    keptListeners.delete(onKept);
    tokenListeners.delete(onToken);
  });
  addEventListener("message", receive, { signal });
  // The frame's colour has a transition, whose end tells that the site has changed its theme.
  frame.addEventListener("transitionend", () => update({ type: "look", look: lookOf(frame) }));
  box.append(status, frame);
}

/** @param {Element} element @returns {Look} */
function lookOf(element) {
  const style = getComputedStyle(element);
  const variable = (/** @type {string} */ name) =>
    style.getPropertyValue(`--ovation-${name}`).trim();
  return {
    text: style.color,
    font: style.fontFamily,
    accent: variable("accent"),
    onAccent: variable("on-accent"),
    background: variable("background"),
  };
}
