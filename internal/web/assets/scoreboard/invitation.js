// The QR code that leads phones to the ballot, or why they cannot get there.
import { backOff } from "../lib/api.js";
import { byId, h, setContent, setText, showOnly } from "../lib/dom.js";
import { phrase, t } from "../lib/language.js";
import { inShow } from "../parts/stage.js";

const LOOPBACK_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/;

const qr = byId("qr", HTMLImageElement);
let failures = 0;
let shownPath = "";

// Until the code has loaded, the address can still be typed.
qr.addEventListener("load", () => showOnly({ qr: true }));
qr.addEventListener("error", async () => {
  showOnly({ qr: false });
  await backOff(++failures);
  qr.setAttribute("src", qr.src);
});

/** @param {string} path The ballot's. */
export function showInvitation(path) {
  if (path === shownPath) return;
  shownPath = path;
  const { loopback, localOrigin, port } = byId("main").dataset;
  // On a phone, localhost is the phone. Any other name works there as it does here, also through a
  // proxy to a server that listens on loopback.
  const origin = LOOPBACK_HOST.test(location.hostname) ? localOrigin : location.origin;
  byId("ballot-link", HTMLAnchorElement).href = path;
  showOnly({ "ballot-link": origin });
  if (origin) {
    qr.src = `${path}/qr.svg?${new URLSearchParams({ origin })}`;
    setText("host", new URL(origin).host);
    // A show's link is short enough to type.
    if (inShow) setText("short-path", decodeURIComponent(path));
  } else if (loopback === "true") {
    const setting = h("code", {}, `OVATION_ADDR=:${port}`);
    const advice = phrase("board.loopbackAdvice", { setting });
    setContent(byId("unreachable"), h("strong", {}, t("board.loopback")), ...advice);
  } else {
    const advice = t("board.localhostAdvice");
    setContent(byId("unreachable"), h("strong", {}, t("board.localhost")), advice);
  }
}
