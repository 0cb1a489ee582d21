// A ticket with the button that claims it.
/** @import { Coupon, Offer } from "#graphql" */
/** @import { Account } from "../lib/session.js" */
import { onPress } from "../lib/action.js";
import { hasCode, newKey, Refusal, requestWithRetries } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { enable, h, setContent, setText } from "../lib/dom.js";
import { timeUntil } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { showError, toast } from "../lib/messages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { guestToken, load } from "../lib/session.js";
import { howToSignIn, takesPart } from "./account.js";
import { COUPON, stock, ticket } from "./coupon.js";

export const OFFER = gql("fragment Offer on Coupon { ...Coupon requiresBallot }", COUPON);

const TICK_MS = 250;
const REFRESH_MS = 10_000;
const CLAIM = gql(`mutation($id: ID!, $key: String, $guestToken: String, $code: String) {
  couponClaim(id: $id, idempotencyKey: $key, guestToken: $guestToken, code: $code) {
    claim { id status coupon { viewerClaimsLeft } } userErrors { code message field }
  }
}`);
const DETAILS = gql(`query($id: ID!, $code: String = "", $hasCode: Boolean!) {
  coupon(id: $id) { viewerClaimsLeft requiresPoll { id question } }
  singleUseCode(code: $code) @include(if: $hasCode) { used }
}`);

/**
 * @typedef {object} Wallet The user's claims, on a page that follows them.
 * @property {{id: string, status: string, coupon: {id: string}}[]} claims
 * @property {() => void} [reload] Called when this ticket has made a claim.
 */

/**
 * @param {Coupon & Partial<Offer>} first @param {Account | undefined} user @param {Wallet} [wallet]
 * @param {{code: string, used: boolean}} [single] The single-use code that found the coupon.
 * @returns {import("../lib/list.js").Row<Coupon>}
 */
export function claimableTicket(first, user, wallet, single) {
  const { id } = first;
  const token = user?.token;
  const code = single?.code;
  const button = h("button", { type: "button", class: "small primary" });
  const condition = h("p", { class: "muted" });
  const left = stock();
  const obstacle = obstacleTo(first, user, code);
  const hint = h("p", { class: "hint" }, ...(obstacle ?? []));
  const row = ticket(condition, h("div", { class: "row apart" }, left.element, button));
  const ownClaims = () => wallet?.claims.filter((claim) => claim.coupon.id === id) ?? [];
  const walletState = () => String(ownClaims().map((claim) => claim.id + claim.status));
  let coupon = first;
  let claimsLeft = 1;
  let codeIsUsed = single?.used;
  let walletSeen = walletState();
  let readings = 0;
  let tickTimer = 0;
  // Kept until the server has answered, so that a second press cannot claim twice.
  let key = newKey();

  function render() {
    const { status, startsAt } = coupon;
    let label = status === "ACTIVE" ? t("claim.take") : t(`coupon.${status}`);
    if (status === "SCHEDULED") label = t("claim.startsIn", { left: timeUntil(startsAt) });
    if (codeIsUsed) label = t("claim.codeUsed");
    setText(button, claimsLeft > 0 ? label : t("claim.taken"));
    enable(button, status === "ACTIVE" && claimsLeft > 0 && !codeIsUsed);
    // Whoever cannot claim is told why, and still sees a countdown or "Sold out".
    button.hidden = Boolean(obstacle) && status === "ACTIVE";
    hint.hidden = status !== "ACTIVE" && status !== "SCHEDULED";
    clearTimeout(tickTimer);
    if (status !== "SCHEDULED") return;
    tickTimer = window.setTimeout(() => button.isConnected && render(), TICK_MS);
  }

  /** @param {Coupon} latest */
  function update(latest) {
    coupon = latest;
    // A time limit that reaches past the coupon's end would promise too much.
    const limitEnd = serverNow() + (coupon.claimTtlSeconds ?? 0) * 1000;
    row.update(
      limitEnd < Date.parse(coupon.endsAt) ? coupon : { ...coupon, claimTtlSeconds: null },
    );
    left.update(coupon);
    left.element.style.visibility = "";
    render();
    if (walletSeen === walletState()) return;
    walletSeen = walletState();
    readDetails().catch(showError);
  }

  /** For a row that stays under the mouse after its coupon has left the list, with a stock that is not known. */
  function leave() {
    clearTimeout(tickTimer);
    left.element.style.visibility = "hidden";
    button.hidden = false;
    enable(button, false);
    setText(button, t("claim.gone"));
  }

  async function readDetails() {
    const mine = ++readings;
    const data = await load(DETAILS, { id, code, hasCode: Boolean(code) }, token);
    if (mine !== readings || !data.coupon) return;
    const { viewerClaimsLeft, requiresPoll } = data.coupon;
    if (takesPart(user)) claimsLeft = viewerClaimsLeft;
    codeIsUsed = data.singleUseCode?.used;
    render();
    const href = `/polls/${requiresPoll?.id}`;
    if (!requiresPoll || href === location.pathname) return;
    const poll = h("a", { href, dir: "auto" }, requiresPoll.question);
    setContent(condition, ...phrase("claim.needsBallot", { poll }));
  }

  /** @param {import("../lib/action.js").Attempt} attempt */
  async function takeClaim(attempt) {
    const known = ownClaims();
    const send = async () => {
      const variables = { id, key, code, guestToken: guestToken() };
      const { couponClaim } = await requestWithRetries(CLAIM, variables, { token, ...attempt });
      key = newKey();
      return couponClaim.claim;
    };
    const claim = await send();
    // The key may be that of an earlier press whose reply was lost. This press asks for a new claim
    // if that one is gone, or if the user could see it in the wallet.
    return claim?.status === "RELEASED" || known.some(({ id }) => id === claim?.id)
      ? send()
      : claim;
  }

  onPress(button, async (attempt) => {
    try {
      claimsLeft = (await takeClaim(attempt))?.coupon.viewerClaimsLeft ?? 0;
      codeIsUsed = Boolean(code);
      readings++;
      render();
      toast(t("claim.done"));
      wallet?.reload?.();
    } catch (error) {
      if (hasCode(error, "ALREADY_CLAIMED", "CODE_USED")) await readDetails();
      // The guest's token is blamed only where the user has no ballot of their own.
      const noBallot = error instanceof Refusal && error.field.includes("guestToken");
      throw noBallot ? new Refusal({ code: "NOT_ELIGIBLE", message: "", field: null }) : error;
    }
  });
  if (obstacle) button.before(hint);
  if (first.requiresBallot) setText(condition, t("claim.needsSomeBallot"));
  if (takesPart(user) || first.requiresBallot) readDetails().catch(showError);
  // A release frees the allowance and the code, and only a wallet would tell of the user's own.
  const stopRefreshing = keepRefreshing(REFRESH_MS, async () => {
    if (!button.isConnected) stopRefreshing();
    else if (codeIsUsed || (claimsLeft === 0 && !wallet && coupon.claimTtlSeconds))
      await readDetails();
  });
  return { element: row.element, update, leave };
}

/**
 * Says why this user cannot claim, if they cannot.
 * @param {Coupon} coupon @param {Account | undefined} user @param {string | undefined} code
 */
function obstacleTo(coupon, user, code) {
  if (!user) return [t("claim.needsSignIn"), " ", howToSignIn()];
  if (!takesPart(user)) return [t("claim.watchOnly")];
  return coupon.singleUseCodes && !code ? [t("claim.needsCode")] : undefined;
}
