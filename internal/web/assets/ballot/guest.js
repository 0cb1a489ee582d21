// Signs in as a guest, with the CAPTCHA if the server asks for one.
/** @import { Captcha } from "#schema" */
/** @import { Attempt } from "../lib/action.js" */
import { onPress } from "../lib/action.js";
import { ApiError, hasCode, request, requestWithRetries } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { guestToken, rememberGuest } from "../lib/session.js";

// The three widgets have the same interface, under different names.
/** @type {Record<string, {name: string, url: string}>} */
const WIDGETS = {
  turnstile: { name: "turnstile", url: "https://challenges.cloudflare.com/turnstile/v0/api.js" },
  hcaptcha: { name: "hcaptcha", url: "https://js.hcaptcha.com/1/api.js" },
  recaptcha: { name: "grecaptcha", url: "https://www.google.com/recaptcha/api.js" },
};
const LOAD_TIMEOUT_MS = 15_000;
const SIGN_IN = gql(
  "mutation($challenge: String) { guestSignIn(challenge: $challenge) { token } }",
);

/** @type {Promise<any> | undefined} */
let loading;
/** @type {Promise<string> | undefined} */
let signingInEarly;
/** Ends the check that is being shown, if one is, and with it the ballot that waits for it. */
export let cancelCaptcha = () => {};

/**
 * Signs in while the phone waits, so that a hall's sign-ins are spread over its arrival and do not all
 * come in the first seconds of a poll. If it fails, the first ballot signs in.
 * @returns {Promise<string | undefined>} The guest's token.
 */
export async function signInEarly() {
  if (guestToken()) return guestToken();
  signingInEarly ??= requestWithRetries(SIGN_IN, {}).then(keepToken);
  return signingInEarly.then(guestToken, () => undefined);
}

/**
 * @param {Captcha | null} captcha @param {Attempt} attempt
 * @param {(solving: boolean) => void} showSolving
 * @returns {Promise<string>} The guest's token.
 */
export async function signInAsGuest(captcha, attempt, showSolving) {
  return keepToken(
    await (captcha ? signInWith(captcha, showSolving) : requestWithRetries(SIGN_IN, {}, attempt)),
  );
}

/** @param {import("../lib/operation.js").ResultOf<typeof SIGN_IN>} reply */
function keepToken({ guestSignIn }) {
  // Another tab may have been quicker, and one browser is one guest.
  const token = guestToken() ?? guestSignIn.token;
  rememberGuest(token);
  return token;
}

/** @param {Captcha} captcha @param {(solving: boolean) => void} showSolving */
async function signInWith(captcha, showSolving) {
  showSolving(true);
  const challenge = await solve(captcha);
  showSolving(false);
  try {
    // Never repeated: an answer is good once, and an attempt with no reply may have spent it.
    return await request(SIGN_IN, { challenge });
  } catch (error) {
    if (hasCode(error, "FORBIDDEN")) throw failure("CAPTCHA_WRONG");
    throw hasCode(error, "UNAVAILABLE") ? failure("CAPTCHA_FAILED") : error;
  }
}

/** @param {string} code */
function failure(code) {
  return new ApiError(code, "the CAPTCHA was not passed");
}

/** @param {Captcha} captcha @returns {Promise<string>} */
async function solve({ provider, siteKey }) {
  const box = byId("captcha");
  // An answer is good once, and an element takes one widget.
  const slot = h("div");
  const cancel = h("button", { type: "button", class: "small" }, t("action.cancel"));
  box.replaceChildren(slot, cancel);
  box.dataset.provider = provider;
  box.hidden = false;
  box.scrollIntoView({ block: "center" });
  try {
    return await new Promise((callback, reject) => {
      const fail = () => reject(failure("CAPTCHA_FAILED"));
      cancelCaptcha = () => reject(failure("NOT_SENT"));
      onPress(cancel, cancelCaptcha);
      loading ??= loadWidget(WIDGETS[provider]);
      loading
        .then((widget) =>
          widget.render(slot, { sitekey: siteKey, callback, "error-callback": fail }),
        )
        .catch(() => {
          loading = undefined;
          reject(failure("CAPTCHA_UNLOADED"));
        });
    });
  } finally {
    box.hidden = true;
  }
}

/** @param {{name: string, url: string}} widget */
function loadWidget({ name, url }) {
  return new Promise((resolve, error) => {
    const loaded = () => resolve(Reflect.get(window, name));
    // A script that was given up on may have arrived since.
    if (Reflect.get(window, name)?.render) return loaded();
    Object.assign(window, { captchaLoaded: loaded });
    setTimeout(error, LOAD_TIMEOUT_MS);
    document.head.append(
      h("script", { src: `${url}?render=explicit&onload=captchaLoaded`, error }),
    );
  });
}
