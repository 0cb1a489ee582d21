// Draws a QR code in the browser. The server draws the scoreboard's, but a pass's code must stay out of URLs.
import { encode } from "../third_party/uqr/uqr.js";

const SVG = "http://www.w3.org/2000/svg";
// The blank margin, in modules, that the standard asks for.
const QUIET_ZONE = 4;

/** @param {string} text @param {string} label For a screen reader. */
export function qrCode(text, label) {
  const { data, size } = encode(text, { ecc: "M", border: QUIET_ZONE });
  const modules = data.map((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")).join(""),
  );
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", modules.join(""));
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", `0 0 ${size} ${size}`);
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", label);
  picture.append(path);
  return picture;
}
