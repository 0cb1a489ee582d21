// The coupons that are on offer, the one that a code finds, and the wallet.
/** @import { Offer, WalletClaim } from "#graphql" */
/** @import { Account } from "../lib/session.js" */

import { Refusal, requestWithRetries } from "../lib/api.js";
import { byId, h, setText } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { toast } from "../lib/messages.js";
import { load } from "../lib/session.js";
import { howToSignIn } from "../parts/account.js";
import { claimableTicket, OFFER } from "../parts/claim.js";
import { COUPON, ticket } from "../parts/coupon.js";
import { liveList } from "./live-list.js";

const CLAIM = gql(
  `fragment WalletClaim on Claim {
  id status releasesAt usableUntil singleUseCode coupon { ...Coupon }
}`,
  COUPON,
);
const WALLET = gql(
  `query($after: String) {
  claims(after: $after) { nodes { ...WalletClaim } pageInfo { hasNextPage endCursor } }
}`,
  CLAIM,
);
const LIVE_WALLET = gql("subscription { items: liveClaims { ...WalletClaim } }", CLAIM);
const OFFERS = gql(
  `query($after: String) {
  coupons(statuses: [ACTIVE, SOLD_OUT, SCHEDULED], after: $after) { nodes { ...Offer } pageInfo { hasNextPage endCursor } }
}`,
  OFFER,
);
const LIVE_OFFERS = gql(
  "subscription { items: liveCoupons(statuses: [ACTIVE, SOLD_OUT, SCHEDULED]) { ...Offer } }",
  OFFER,
);
const BY_CODE = gql("query($code: String!) { couponByCode(code: $code) { ...Offer } }", OFFER);
const SINGLE_USE = gql("query($code: String!) { singleUseCode(code: $code) { used } }");
const LIVE_OFFER = gql("subscription($id: ID!) { liveCoupon(id: $id) { ...Offer } }", OFFER);

/** @param {Account | undefined} user @param {() => void} changed */
export function showCoupons(user, changed) {
  /** @type {import("../parts/claim.js").Wallet} */
  const wallet = { claims: [] };
  const offers = liveList({
    list: byId("coupons"),
    subscription: LIVE_OFFERS,
    read: async (after) => (await load(OFFERS, { after })).coupons,
    createRow: (coupon) => claimableTicket(coupon, user, wallet),
    onShow: changed,
  });
  const renderFound = offerCodes(user, wallet);
  changed();
  if (!user) return;

  wallet.reload = liveList({
    list: byId("wallet"),
    subscription: LIVE_WALLET,
    read: async (after) => (await load(WALLET, { after }, user.token)).claims,
    createRow: claimRow,
    onShow(items) {
      wallet.claims = items;
      offers.render();
      renderFound();
    },
  }).reload;
}

/**
 * A code shows its coupon first, so that the user claims it knowing its terms.
 * Returns a function to call when the wallet has changed.
 * @param {Account | undefined} user @param {import("../parts/claim.js").Wallet} wallet
 */
function offerCodes(user, wallet) {
  const token = user?.token;
  /** @type {{code: string, used: boolean} | undefined} */
  let single;
  /** @type {Offer[]} */
  let shown = [];
  const showRows = keyedList(byId("found"), (/** @type {Offer} */ coupon) =>
    claimableTicket(coupon, user, wallet, single),
  );
  /** @param {Offer[]} coupons */
  function show(coupons) {
    shown = coupons;
    showRows(shown, true);
  }
  let stopWatching = () => {};
  onSubmit(byId("code-form", HTMLFormElement), async ({ code = "" }, { attempt }) => {
    if (!user) return toast(t("claim.needsSignIn"), " ", howToSignIn());
    stopWatching();
    show([]);
    const { couponByCode: found } = await requestWithRetries(
      BY_CODE,
      { code },
      { token, ...attempt },
    );
    if (!found) throw new Refusal({ code: "NOT_FOUND", message: "", field: ["code"] });
    // A coupon with single-use codes is also found by its own code, which claims nothing.
    const state =
      found.singleUseCodes &&
      (await requestWithRetries(SINGLE_USE, { code }, { token, ...attempt })).singleUseCode;
    single = state ? { ...state, code } : undefined;
    show([found]);
    stopWatching = watch(LIVE_OFFER, { id: found.id }, ({ liveCoupon }) =>
      show(liveCoupon ? [liveCoupon] : []),
    );
  }).open();
  return () => show(shown);
}

/** Returns "" for a claim with no time limit, since its ticket already shows the coupon's end. @param {WalletClaim} claim */
function deadlineOf({ status, releasesAt, usableUntil }) {
  if (status === "RELEASED") return t("wallet.released");
  if (!releasesAt || !usableUntil) return "";
  const time = moment(usableUntil);
  return usableUntil === releasesAt
    ? t("wallet.releasesAt", { time })
    : t("wallet.useBy", { time });
}

/** @returns {import("../lib/list.js").Row<WalletClaim>} */
function claimRow() {
  const badge = h("span");
  const deadline = h("p", { class: "hint" });
  const code = h("code");
  const row = ticket(deadline, h("p", { class: "row apart" }, code, badge));
  return {
    element: row.element,
    update(claim) {
      const { status, singleUseCode, coupon } = claim;
      // A shop would refuse the coupon's own code where only single-use codes claim it.
      setText(code, coupon.singleUseCodes ? (singleUseCode ?? "") : coupon.code);
      // The API calls an unspent claim AVAILABLE even while its coupon cannot be redeemed.
      const blocked = status === "AVAILABLE" && !["ACTIVE", "SOLD_OUT"].includes(coupon.status);
      // The claim's own deadline says more than the coupon's time limit.
      row.update({ ...coupon, claimTtlSeconds: null });
      setText(deadline, deadlineOf(claim));
      badge.className = `badge ${(blocked ? coupon.status : status).toLowerCase()}`;
      setText(badge, t(blocked ? `coupon.${coupon.status}` : `claim.${status}`));
    },
  };
}
