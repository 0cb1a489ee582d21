// The site's own token for its visitor, from token-url. One serves every element on the page, and it is never stored.
import { ApiError } from "../lib/api.js";
import { noteServerTime, serverNow } from "../lib/clock.js";
import { claimsOf } from "../lib/token.js";

const RENEW_AHEAD_MS = 30_000;
const LEAST_WAIT_MS = 1000;
// A timer that is set for over 24 days goes off at once.
const LONGEST_WAIT_MS = 86_400_000;
const TIMEOUT_MS = 15_000;
const SIGNED_OUT = [204, 401, 403];

/** @type {Set<(token: string | undefined, isAnotherUser: boolean) => void>} Each hears of every new token. */
export const tokenListeners = new Set();

/** @type {string | undefined} */
let url;
/** @type {Promise<string | undefined> | undefined} */
let fetching;
/** @type {string | undefined} */
let latest;
let timer = 0;

/** @param {string | undefined} next */
export function setTokenUrl(next) {
  url = next;
  renewSiteToken();
}

export function renewSiteToken() {
  fetching = undefined;
  // Fifty elements that name the address at once cause one request.
  queueMicrotask(() => siteToken().catch(() => {}));
}

// The visitor may have signed in or out in another tab.
document.addEventListener("visibilitychange", () => document.hidden || renewSiteToken());

/**
 * Returns undefined for a visitor who is not signed in. If the site cannot say, it throws, since a
 * user who was taken for a guest would get a second vote.
 * @returns {Promise<string | undefined>}
 */
export async function siteToken() {
  const wasUnderWay = Boolean(fetching);
  fetching ??= fetchToken();
  const asked = fetching;
  try {
    const token = await asked;
    // No timer runs while a laptop sleeps.
    if (asked === fetching && wasUnderWay && token && msLeft(token) <= 0) fetching = undefined;
    if (asked !== fetching) return siteToken();
    if (!wasUnderWay) announce(token);
    return token;
  } catch (error) {
    if (asked === fetching) fetching = undefined;
    if (!wasUnderWay) console.error(`Ovation: token-url ${url} gave no token:`, String(error));
    throw new ApiError("NO_TOKEN", "token-url gave no token");
  }
}

/** @param {string | undefined} token */
function announce(token) {
  clearTimeout(timer);
  if (token) {
    const wait = Math.max(msLeft(token) - RENEW_AHEAD_MS, msLeft(token) / 2, LEAST_WAIT_MS);
    timer = window.setTimeout(renewSiteToken, Math.min(wait, LONGEST_WAIT_MS));
  }
  if (token === latest) return;
  const isAnotherUser = (token && claimsOf(token).sub) !== (latest && claimsOf(latest).sub);
  latest = token;
  for (const listener of tokenListeners) listener(token, isAnotherUser);
}

/** @param {string} token */
function msLeft(token) {
  return claimsOf(token).exp * 1000 - serverNow();
}

async function fetchToken() {
  if (!url) return undefined;
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const sentAt = Date.now();
  const { signal } = timeout;
  const response = await fetch(url, { credentials: "include", cache: "no-store", signal });
  noteServerTime(response, sentAt);
  if (SIGNED_OUT.includes(response.status)) return undefined;
  if (!response.ok) throw new Error(`its status is ${response.status}`);
  const text = (await response.text()).trim();
  /** @type {string | null | undefined} */
  const token = text.startsWith("{") ? JSON.parse(text).token : text;
  if (token === null || token === "") return undefined;
  if (!token || !/^[\w-]+\.[\w-]+\.[\w-]+$/.test(token)) {
    throw new Error('its reply is neither a JWT nor {"token": JWT}');
  }
  if (!(msLeft(token) > 0)) throw new Error("the token's exp is missing or has passed");
  return token;
}
