// Who a button votes as: the site's user, or else the one guest of all the page's elements.
/** @import { Change } from "./messages.js" */
/** @import { Operation } from "../lib/operation.js" */
import { ApiError, hasCode, requestWithRetries } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { showFrame } from "./frame.js";
import { keep, kept, keptListeners } from "./kept.js";
import { renewSiteToken, siteToken } from "./site-token.js";
import { t } from "./words.js";

const RULES = gql(
  "query($id: ID!) { captcha { provider } article(id: $id) { board { whoVotes } } }",
);
const SIGN_IN = gql("mutation { guestSignIn { token } }");
// A reader is waiting, so a press gives up after some ten seconds.
const PRESS = { attempts: 5 };

/** @type {Promise<unknown> | undefined} */
let signingIn;

export async function visitorToken() {
  return (await siteToken()) ?? kept("guest");
}

/**
 * Reads as the visitor, or with no token if theirs is no good, so that the counts show all the same.
 * @template Result
 * @template Variables
 * @param {Operation<Result, Variables>} query @param {NoInfer<Variables>} variables
 */
export async function read(query, variables) {
  const token = await visitorToken().catch(() => undefined);
  try {
    return await requestWithRetries(query, variables, { token, attempts: Infinity });
  } catch (error) {
    if (!token || !hasCode(error, "UNAUTHENTICATED")) throw error;
    dropToken(token, error);
    return requestWithRetries(query, variables, { attempts: Infinity });
  }
}

/**
 * Sends a vote or takes one back. A visitor with no token becomes a guest first.
 * @template Result
 * @param {Operation<Result, {id: string}>} mutation @param {string} id
 * @param {HTMLElement} box Where a CAPTCHA's dialog may go.
 */
export async function send(mutation, id, box) {
  for (let isRepeat = false; ; isRepeat = true) {
    const token = (await visitorToken()) ?? (await newGuest(id, box));
    try {
      return await requestWithRetries(mutation, { id }, { token, ...PRESS });
    } catch (error) {
      if (isRepeat || !token || !hasCode(error, "UNAUTHENTICATED")) throw error;
      dropToken(token, error);
      renewSiteToken();
    }
  }
}

/** @param {string} token @param {unknown} error */
function dropToken(token, error) {
  if (token === kept("guest")) keep("guest", undefined);
  else console.error("Ovation: the token from token-url was refused:", String(error));
}

/** @param {string} id @param {HTMLElement} box */
async function newGuest(id, box) {
  const { captcha, article } = await requestWithRetries(RULES, { id }, PRESS);
  // Nobody should pass a CAPTCHA only to be refused.
  if (article?.board.whoVotes !== "ANYONE") {
    throw new ApiError("SIGN_IN_REQUIRED", "this board takes no votes from guests");
  }
  if (!kept("guest")) {
    signingIn ??= (captcha ? passCheck(box) : signIn()).finally(() => {
      signingIn = undefined;
    });
    await signingIn;
  }
  return kept("guest");
}

async function signIn() {
  const { token } = (await requestWithRetries(SIGN_IN, {}, PRESS)).guestSignIn;
  // A frame or another tab may have been quicker.
  if (!kept("guest")) keep("guest", token);
}

/** Shows the CAPTCHA until the visitor is a guest, or gives up. @param {HTMLElement} box */
function passCheck(box) {
  const life = new AbortController();
  const dialog = h("dialog", { "aria-label": t("embed.check") });
  showFrame({ box: dialog, signal: life.signal }, "/guest");
  dialog.append(h("button", { type: "button", click: () => dialog.close() }, t("embed.cancel")));
  /** @param {Change} change */
  const onKept = ({ name, value }) => name === "guest" && value && dialog.close();
  keptListeners.add(onKept);
  box.append(dialog);
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.addEventListener("close", () => {
      keptListeners.delete(onKept);
      life.abort();
      dialog.remove();
      if (kept("guest")) resolve(undefined);
      else reject(new ApiError("NOT_SENT", "the check was cancelled"));
    });
  });
}
