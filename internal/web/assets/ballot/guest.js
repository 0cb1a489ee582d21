// Signs in as a guest, with the CAPTCHA if the server asks for one.
import { ApiError, hasCode, insist } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { guestToken, rememberGuest } from "../lib/session.js";

/** @typedef {{provider: "turnstile" | "hcaptcha" | "recaptcha", siteKey: string}} Captcha */

// The three widgets have the same interface, under different names.
const WIDGETS = {
  turnstile: { name: "turnstile", url: "https://challenges.cloudflare.com/turnstile/v0/api.js" },
  hcaptcha: { name: "hcaptcha", url: "https://js.hcaptcha.com/1/api.js" },
  recaptcha: { name: "grecaptcha", url: "https://www.google.com/recaptcha/api.js" },
};
const SIGN_IN = "mutation($challenge: String) { guestSignIn(challenge: $challenge) { token } }";

/** @type {Promise<any> | undefined} */
let loading;

/**
 * @param {Captcha | null} captcha @param {(cause?: "captcha" | "server") => void} waitFor
 * @returns {Promise<string>} The guest's token.
 */
export async function signInAsGuest(captcha, waitFor) {
  let challenge;
  if (captcha) {
    waitFor("captcha");
    challenge = await solve(captcha);
    waitFor();
  }
  try {
    const { guestSignIn } = await insist(
      SIGN_IN,
      { challenge },
      { onRepeat: () => waitFor("server") },
    );
    // Another tab may have been quicker, and one browser is one guest.
    const token = guestToken() ?? guestSignIn.token;
    rememberGuest(token);
    return token;
  } catch (error) {
    if (!hasCode(error, "FORBIDDEN")) throw error;
    throw new ApiError("CAPTCHA", "the check did not pass. Please choose again");
  }
}

/** @param {Captcha} captcha @returns {Promise<string>} */
async function solve({ provider, siteKey }) {
  loading ??= loadWidget(WIDGETS[provider]);
  const widget = await loading;
  const box = byId("captcha");
  // An answer is good once, and an element takes one widget.
  const slot = h("div");
  box.replaceChildren(slot);
  box.hidden = false;
  box.scrollIntoView({ block: "center" });
  try {
    return await new Promise((callback, reject) => {
      const fail = () => reject(new ApiError("CAPTCHA", "the check failed. Please choose again"));
      widget.render(slot, { sitekey: siteKey, callback, "error-callback": fail });
    });
  } finally {
    box.hidden = true;
  }
}

/** @param {{name: string, url: string}} widget */
function loadWidget({ name, url }) {
  return new Promise((resolve, reject) => {
    Object.assign(window, { captchaLoaded: () => resolve(Reflect.get(window, name)) });
    const error = () => {
      loading = undefined;
      reject(new ApiError("CAPTCHA", "the check could not load. Get online, then choose again"));
    };
    document.head.append(
      h("script", { src: `${url}?render=explicit&onload=captchaLoaded`, error }),
    );
  });
}
