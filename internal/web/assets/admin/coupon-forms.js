// The forms that create and edit a coupon.
import { onPress } from "../lib/action.js";
import { byId, showOnly } from "../lib/dom.js";
import { changesOf, Mistake, toCount, toInstant, toLocal } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { t } from "../lib/language.js";
import { claimSecondsOf, couponPreview } from "./coupon-preview.js";
import { editDialog } from "./dialogs.js";
import { pollPicker } from "./poll-picker.js";
import { create, update } from "./staff.js";

/** What the first claim fixes. */
const TERMS = ["code", "amountOff", "percentOff", "minSubtotal", "maxDiscount"];

/** What both forms have. @param {import("../lib/fields.js").Fields} fields */
function editableOf(fields) {
  return {
    name: fields.name,
    totalCount: toCount(fields, "totalCount"),
    startsAt: toInstant(fields.startsAt),
    endsAt: toInstant(fields.endsAt),
    listed: "listed" in fields,
  };
}

export function offerNewCoupon() {
  const form = byId("new-coupon-form", HTMLFormElement);
  const [showPreview, showPoll] = [couponPreview(form), pollPicker(form)];
  const dialog = onSubmit(form, (fields, submission) => {
    const { requiredQuestion: _, claimTtl, claimTtlUnit: __, ...asTyped } = fields;
    const input = {
      ...asTyped,
      ...editableOf(fields),
      claimsPerUser: toCount(fields, "claimsPerUser"),
      allowSelfRedeem: "allowSelfRedeem" in fields,
      singleUseCodes: "singleUseCodes" in fields,
      claimTtlSeconds: claimTtl && toCount(fields, "claimTtl") && claimSecondsOf(fields),
    };
    return create("Coupon", input, submission);
  });
  onPress(byId("new-coupon"), () => {
    dialog.open({ currency: t("couponForm.usualCurrency") });
    showPoll();
    showPreview();
  });
}

/**
 * Returns a function to call with each value of the coupon.
 * @param {string} id
 * @returns {(coupon: import("./coupon-row.js").StockedCoupon & {termsLocked: boolean}) => void}
 */
export function offerCouponEdit(id) {
  let locked = false;

  /** A term that was changed just before the first claim stays in view, to have its refusal beside it. */
  function showTerms() {
    const changes = changesOf(byId("edit-coupon-form", HTMLFormElement));
    const changing = TERMS.some((name) => name in changes);
    showOnly({ "coupon-terms": !locked || changing, "terms-locked": locked });
  }

  /** @type {Parameters<typeof onSubmit>[1]} */
  function save(fields, { changed }) {
    const terms = Object.fromEntries(TERMS.map((name) => [name, fields[name] ?? null]));
    const input = { ...editableOf(fields), ...terms, paused: "paused" in fields };
    // The server would take the one that is sent in place of the other, and pass over a blank one.
    if (!fields.amountOff === !fields.percentOff) {
      throw new Mistake("amountOff", t("invalid.discount"));
    }
    return update("Coupon", id, changed(input));
  }

  const showValues = editDialog("edit-coupon", id, save, showTerms);
  return (coupon) => {
    const { name, code, totalCount, listed, paused, percentOff } = coupon;
    locked = coupon.termsLocked;
    showValues({
      name,
      code,
      totalCount,
      listed,
      paused,
      percentOff: percentOff && Number(percentOff),
      amountOff: coupon.amountOff?.amount,
      minSubtotal: coupon.minSubtotal?.amount,
      maxDiscount: coupon.maxDiscount?.amount,
      startsAt: toLocal(coupon.startsAt),
      endsAt: toLocal(coupon.endsAt),
    });
    showTerms();
  };
}
