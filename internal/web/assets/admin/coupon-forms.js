// The forms that create and edit a coupon.
/** @import { ManagedCoupon } from "#graphql" */
/** @import { CouponCreateInput, CouponUpdateInput } from "#schema" */
import { byId, showOnly } from "../lib/dom.js";
import { Mistake } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { COUPON_TABLE } from "./coupon-fields.js";
import { couponPreview } from "./coupon-preview.js";
import { offerCreate, offerEdit } from "./field-forms.js";
import { create, update } from "./staff.js";

export function offerNewCoupon() {
  const form = byId("new-coupon-form", HTMLFormElement);
  const setup = { form, table: COUPON_TABLE, onFill: couponPreview(form) };
  offerCreate("new-coupon", setup, (/** @type {CouponCreateInput} */ input, submission) =>
    create("Coupon", input, submission),
  );
}

/** Returns a function to call with each value of the coupon. @param {string} id */
export function offerCouponEdit(id) {
  /** @param {CouponUpdateInput} input @param {{fields: import("../lib/fields.js").Fields}} more */
  function save(input, { fields }) {
    // Given both, the server would keep only the one that changed. Given neither, it would change nothing.
    if (!fields.amountOff === !fields.percentOff) {
      throw new Mistake("amountOff", t("invalid.discount"));
    }
    return update("Coupon", id, input);
  }

  const setup = { form: byId("edit-coupon-form", HTMLFormElement), table: COUPON_TABLE };
  const showInForm = offerEdit("edit-coupon", id, setup, save);
  return (/** @type {ManagedCoupon} */ coupon) => {
    showOnly({ "terms-locked": coupon.termsLocked });
    showInForm(coupon);
  };
}
