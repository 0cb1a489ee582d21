// Who is signed in. A sign-in link ends in #token=…, or a slip's in #pass=…, which a browser sends to no server.
//
// A page runs as one user from its load to its end. When any tab signs in or out, or the token expires
// or is revoked, the page hides what it shows, sends nothing more with that token, and loads anew.
/** @import { Viewer } from "#graphql" */
/** @import { Operation } from "./operation.js" */
import { ApiError, hasCode, requestWithRetries, tokenGuard } from "./api.js";
import { serverNow } from "./clock.js";
import { gql } from "./gql.js";
import { t } from "./language.js";
import { watchAs } from "./live.js";
import { setFresh, toast } from "./messages.js";
import { explain } from "./sentences.js";
import { browserMemory } from "./storage.js";
import { claimsOf } from "./token.js";

/** @typedef {{token: string, viewer: Viewer}} Account */

const VIEWER = gql("fragment Viewer on Viewer { id name guest roles }");
const WHO = gql("{ viewer { ...Viewer } }", VIEWER);
const PASS = gql(
  "mutation($code: String!) { passSignIn(code: $code) { token userErrors { code message field } } }",
);
const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const CHECK_EVERY_MS = 1000;

/** Whether this page is in a frame that embed.js has made, and named. */
export const isEmbedded = parent !== window && window.name.startsWith("ovation ");

/** @type {Account | undefined} */
let current;
let expired = false;
let leaving = false;

/** @param {"token" | "pass"} name */
const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).get(name)?.trim();
const addressSignsIn = () => (inAddress("token") ?? inAddress("pass")) !== undefined;

// Taken out at once, so that it is not bookmarked, shared or read off a projector.
const linkToken = inAddress("token");
const linkCode = inAddress("pass");
const cameByLink = addressSignsIn();
if (cameByLink) history.replaceState(null, "", location.pathname + location.search);
// A link to the page that is open changes only the fragment, and loads nothing.
addEventListener("hashchange", () => addressSignsIn() && location.reload());

/**
 * Returns the account of the link that opened this page, or else the remembered one, if any.
 * @param {import("./storage.js").Memory} [memory] @param {string} [name]
 * @param {(sentence: string) => void} [tell] Says that a token is no good.
 */
export async function signIn(memory = browserMemory, name = "token", tell = toast) {
  if (isEmbedded) {
    /** @type {typeof import("../frame/main.js")} A phone's own ballot has no room for this script. */
    const { joinHost } = await import(`${location.origin}/assets/frame.js`);
    await joinHost(memory, (renewed) => {
      if (!current) return;
      current.token = token = renewed;
      watchAs(renewed);
    });
  }
  if (cameByLink) {
    const token =
      linkToken ?? (await tokenForPass(`${linkCode}`).catch((error) => tell(explain(error))));
    if (typeof token === "string") {
      current = await userOf(token);
      if (current) memory.set(name, token);
      else tell(t("account.badLink"));
    }
  }
  // An expired token stays in memory until Sign out, so that its user is not taken for a guest.
  let token = memory.get(name);
  if (token) current ??= await userOf(token);
  expired = Boolean(token && !current);
  if (expired && !cameByLink) tell(t("account.expired"));
  follow(() => memory.get(name) !== token || Boolean(current && isPast(current.token)));
  return current;
}

/** @param {string} typed A pass's code. @param {number} [attempts] */
export async function tokenForPass(typed, attempts) {
  // A Chinese keyboard may type full-width letters.
  const code = typed.normalize("NFKC");
  try {
    return `${(await requestWithRetries(PASS, { code }, { attempts })).passSignIn.token}`;
  } catch (error) {
    throw hasCode(error, "NOT_FOUND") ? new ApiError("WRONG_PASS", "no pass has this code") : error;
  }
}

/** @param {() => boolean} hasChanged */
function follow(hasChanged) {
  const check = () => {
    if (hasChanged()) leave();
    return !leaving;
  };
  // A tab that was frozen hears no storage event, so the timer and each request check too.
  addEventListener("storage", check);
  addEventListener("pageshow", check);
  setInterval(check, CHECK_EVERY_MS);
  tokenGuard.allows = check;
  tokenGuard.refused = (token) => {
    if (token === guestToken()) rememberGuest(undefined);
    if (token === current?.token) leave();
  };
}

async function leave() {
  if (leaving) return;
  leaving = true;
  document.documentElement.classList.add("leaving");
  // With no server, a reload would end on the browser's error page, which does not try again.
  await load(gql("{ __typename }"), {}).catch(console.error);
  location.reload();
}

export function signOut() {
  browserMemory.set("token", undefined);
  return leave();
}

/** Whether this browser's user has neither a good token nor signed out. */
export function signInHasExpired() {
  return expired;
}

export function userId() {
  return current?.viewer.id;
}

/** Returns the operator's sign-in page, told to come back here, if the server names one. */
export function signInAddress() {
  const { signInUrl } = document.documentElement.dataset;
  if (!signInUrl) return undefined;
  const address = new URL(signInUrl);
  address.searchParams.set("return_to", location.href.split("#")[0]);
  return address.href;
}

/** Returns the token of the guest that this browser has voted as, unchecked. */
export function guestToken() {
  return browserMemory.get("guest");
}

/** @param {string | undefined} token */
export function rememberGuest(token) {
  browserMemory.set("guest", token);
}

/** @param {string} token One that the server has accepted, so its payload can be read. */
function isPast(token) {
  return claimsOf(token).exp * 1000 <= serverNow();
}

/** @param {string} token @returns {Promise<Account | undefined>} */
async function userOf(token) {
  if (!JWT.test(token)) return undefined;
  try {
    const { viewer } = await load(WHO, {}, token);
    return !viewer || viewer.guest || isPast(token) ? undefined : { token, viewer };
  } catch (error) {
    if (hasCode(error, "UNAUTHENTICATED")) return undefined;
    throw error;
  }
}

/**
 * Runs a query until it is answered, and shows if it has to wait.
 * @template Result
 * @template Variables
 * @param {Operation<Result, Variables>} query @param {NoInfer<Variables>} variables
 * @param {string} [token]
 */
export async function load(query, variables, token) {
  const source = {};
  const onRepeat = () => setFresh(source, false);
  try {
    return await requestWithRetries(query, variables, { token, onRepeat, attempts: Infinity });
  } finally {
    setFresh(source, true);
  }
}
