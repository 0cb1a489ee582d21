// A coupon as a ticket, and the button that claims it.
/** @import { Account, Coupon } from "../lib/types.js" */
/** @import { Row } from "../lib/list.js" */
import { hasCode, insist, newKey, REFUSALS, Refusal } from "../lib/api.js";
import { enable, h, onPress, setText } from "../lib/dom.js";
import { count, moment, price } from "../lib/format.js";
import { complain, toast } from "../lib/messages.js";
import { guestToken } from "../lib/session.js";

export const COUPON_FIELDS = `id code name status startsAt endsAt totalCount leftCount percentOff
  amountOff { amount currency } maxDiscount { amount currency } minSubtotal { amount currency }`;

export const COUPON_STATUS_NAMES = {
  ACTIVE: "Active",
  EXPIRED: "Expired",
  PAUSED: "Paused",
  SCHEDULED: "Not started",
  SOLD_OUT: "Sold out",
};

const CLAIM = `mutation($id: ID!, $key: String, $guestToken: String) {
  couponClaim(id: $id, idempotencyKey: $key, guestToken: $guestToken) {
    claim { coupon { viewerClaimsLeft } } ${REFUSALS}
  }
}`;

/** @param {Coupon} first @param {Node[]} footer @returns {Row<Coupon>} */
export function ticket(first, ...footer) {
  const discount = first.amountOff ? price(first.amountOff) : `${Number(first.percentOff)}%`;
  const name = h("h3", { dir: "auto" });
  const terms = h("p", { class: "muted" });
  const element = h(
    "li",
    { class: "ticket" },
    h("p", { class: "stub" }, h("strong", {}, discount), " off"),
    h("div", { class: "terms" }, name, terms, ...footer),
  );
  return {
    element,
    update({ name: text, minSubtotal, maxDiscount, endsAt }) {
      setText(name, text);
      const parts = [
        minSubtotal && `On ${price(minSubtotal)} or more.`,
        maxDiscount && `Up to ${price(maxDiscount)}.`,
        `Until ${moment(endsAt)}.`,
      ];
      setText(terms, parts.filter(Boolean).join(" "));
    },
  };
}

/** @returns {Row<Coupon>} */
export function stock() {
  const fill = h("span", { class: "fill" });
  const left = h("span");
  return {
    element: h("p", { class: "stock" }, left, h("span", { class: "track" }, fill)),
    update({ leftCount, totalCount }) {
      setText(left, `${count(leftCount)} of ${count(totalCount)} left`);
      fill.style.width = `${(leftCount / totalCount) * 100}%`;
    },
  };
}

/**
 * @param {Coupon} first @param {Account | undefined} user @param {() => unknown} [onClaim]
 * @returns {Row<Coupon>}
 */
export function claimableTicket(first, user, onClaim) {
  const { id } = first;
  const token = user?.token;
  const button = h("button", { type: "button", class: "small primary" });
  const left = stock();
  const action = user ? button : h("p", { class: "hint" }, "Claiming needs a sign-in.");
  const row = ticket(first, h("div", { class: "row apart" }, left.element, action));
  let coupon = first;
  let claimsLeft = 1;
  // Kept until the server has answered, so that a second press cannot claim twice.
  let key = newKey();

  /** @param {Coupon} latest */
  function update(latest) {
    coupon = latest;
    row.update(coupon);
    left.update(coupon);
    const offer = coupon.status === "ACTIVE" ? "Claim" : COUPON_STATUS_NAMES[coupon.status];
    setText(button, claimsLeft > 0 ? offer : "Claimed");
    enable(button, claimsLeft > 0 && coupon.status === "ACTIVE");
  }

  /** @param {{viewerClaimsLeft: number}} allowance */
  function allow({ viewerClaimsLeft }) {
    claimsLeft = viewerClaimsLeft;
    update(coupon);
  }

  onPress(button, async () => {
    try {
      const { couponClaim } = await insist(CLAIM, { id, key, guestToken: guestToken() }, { token });
      key = newKey();
      allow(couponClaim.claim.coupon);
      toast("Claimed. It is in your wallet.");
      await onClaim?.();
    } catch (error) {
      if (hasCode(error, "ALREADY_CLAIMED")) allow({ viewerClaimsLeft: 0 });
      // The guest's token is blamed only where the user has no ballot of their own.
      const noBallot = error instanceof Refusal && error.field.includes("guestToken");
      complain(noBallot ? new Refusal({ ...error, message: "", code: "NOT_ELIGIBLE" }) : error);
    }
  });
  if (user) {
    const query = "query($id: ID!) { coupon(id: $id) { viewerClaimsLeft } }";
    insist(query, { id }, { token }).then((data) => allow(data.coupon), complain);
  }
  return { element: row.element, update };
}
