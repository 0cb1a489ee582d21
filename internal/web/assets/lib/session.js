// Who is signed in. A sign-in link ends in #token=…, which a browser sends to no server.
/** @import { Account } from "./types.js" */
import { hasCode, insist } from "./api.js";
import { showConnection, toast } from "./messages.js";
import { browserMemory } from "./storage.js";

const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;

const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token")?.trim();

// Taken out at once, so that it is not bookmarked, shared or read off a projector.
const linkToken = tokenInAddress();
if (linkToken !== undefined) history.replaceState(null, "", location.pathname + location.search);
// A link to the page that is open changes only the fragment, and loads nothing.
addEventListener("hashchange", () => tokenInAddress() === undefined || location.reload());

/**
 * Returns the account of the link that opened this page, or else the remembered one, if any.
 * @param {import("./storage.js").Memory} [memory] @param {string} [name]
 */
export async function signIn(memory = browserMemory, name = "token") {
  if (linkToken !== undefined) {
    const account = await accountOf(linkToken);
    if (account && !account.viewer.guest) {
      memory.set(name, linkToken);
      return account;
    }
    toast("That sign-in link has expired, is cut short or is for another server.");
  }
  return remembered(memory, name);
}

export function signOut() {
  browserMemory.set("token", undefined);
  location.reload();
}

/** Returns the guest that this browser has voted as, if any. */
export function rememberedGuest() {
  return remembered(browserMemory, "guest");
}

/** Returns that guest's token, unchecked. */
export function guestToken() {
  return browserMemory.get("guest");
}

/** @param {string | undefined} token */
export function rememberGuest(token) {
  browserMemory.set("guest", token);
}

/** @param {import("./storage.js").Memory} memory @param {string} name */
async function remembered(memory, name) {
  const token = memory.get(name);
  const account = token ? await accountOf(token) : undefined;
  if (token && !account) memory.set(name, undefined);
  return account;
}

/** @param {string} token @returns {Promise<Account | undefined>} */
async function accountOf(token) {
  if (!JWT.test(token)) return undefined;
  try {
    return { token, viewer: (await load("{ viewer { id name guest roles } }", {}, token)).viewer };
  } catch (error) {
    if (hasCode(error, "UNAUTHENTICATED")) return undefined;
    throw error;
  }
}

/**
 * Runs a query that a page cannot start without, and shows if it has to wait.
 * @param {string} query @param {object} [variables] @param {string} [token]
 */
export async function load(query, variables, token) {
  let waited = false;
  const onRepeat = () => {
    waited = true;
    showConnection(false);
  };
  try {
    return await insist(query, variables, { token, onRepeat });
  } finally {
    if (waited) showConnection(true);
  }
}
