// Gives the page the host's font and colours.
import { forceTheme } from "../scoreboard/theme.js";

const MID_GREY = 128;

/** @param {import("../embed/messages.js").Look} look */
export function takeLook({ text, font, accent, onAccent, background }) {
  const [red, green, blue] = channelsOf(text);
  // Light text means a dark site, whatever the system prefers.
  forceTheme(0.3 * red + 0.59 * green + 0.11 * blue > MID_GREY ? "dark" : "light");
  const values = {
    "font-family": font,
    "--ink": text,
    "--card": background,
    "--accent": accent,
    "--on-accent": onAccent || (accent && "#fff"),
    "--accent-wash": accent && `rgb(${channelsOf(accent).join(" ")} / 10%)`,
  };
  // An empty value removes the property, and the theme's own applies.
  for (const [name, value] of Object.entries(values)) {
    document.documentElement.style.setProperty(name, value);
  }
}

/** A canvas reads a colour in any notation. @param {string} colour */
function channelsOf(colour) {
  const canvas = document.createElement("canvas").getContext("2d");
  if (!canvas) return [0, 0, 0];
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}
