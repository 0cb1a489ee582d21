// A coupon's fields. To add one, select it in the fragment, give it a row in the table, and give the
// languages a message named setting.NAME.
/** @import { ManagedCoupon } from "#graphql" */
/** @import { Field } from "./field-table.js" */
import { price } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { timeLimit } from "../parts/coupon.js";
import { checkbox, count, decimal, line, note, time, word } from "./controls.js";
import { meaningOfPercent } from "./coupon-preview.js";
import { STOCKED_COUPON } from "./coupon-row.js";
import { duration } from "./duration.js";
import { pollPicker } from "./poll-picker.js";
import { linkTo } from "./records.js";

export const MANAGED_COUPON = gql(
  `fragment ManagedCoupon on Coupon {
    ...StockedCoupon currency createdAt claimsPerUser allowSelfRedeem termsLocked requiresPoll { id question }
  }`,
  STOCKED_COUPON,
);

/** @param {ManagedCoupon} coupon */
const wasClaimed = (coupon) => coupon.termsLocked;

/** @type {Field} */
const money = {
  control: decimal,
  attributes: { placeholder: t("value.none") },
  locked: wasClaimed,
  // The log has a bare amount. Its currency is beside it in a create, and unknown in an edit.
  words: (value, { currency }) =>
    currency ? price({ amount: value.amount ?? value, currency }) : value,
};

/** @satisfies {import("./field-table.js").Table<ManagedCoupon>} */
export const COUPON_TABLE = {
  name: { control: line, required: true, setting: false },
  amountOff: { ...money, create: { attributes: { placeholder: "10.00" } } },
  percentOff: {
    control: decimal,
    attributes: { placeholder: t("hint.percent") },
    locked: wasClaimed,
    words: (percent) => `${Number(percent)}%`,
  },
  percentNote: {
    control: note(({ percentOff }) => meaningOfPercent(percentOff)),
    attributes: { id: "percent-meaning" },
    edit: false,
  },
  currency: {
    control: word,
    required: true,
    attributes: { autocapitalize: "characters", value: t("couponForm.usualCurrency") },
    edit: false,
  },
  code: {
    control: word,
    create: { attributes: { autocomplete: "off", placeholder: t("hint.generated") } },
    edit: { attributes: { autocomplete: "off" }, required: true },
    locked: wasClaimed,
  },
  minSubtotal: money,
  maxDiscount: money,
  totalCount: { control: count(2 ** 31 - 1, 100), required: true, edit: { hint: t("hint.stock") } },
  claimsPerUser: { control: count(1000, 1), required: true, edit: false },
  createdAt: {},
  startsAt: { control: time, create: { hint: t("hint.now") }, edit: { required: true } },
  endsAt: { control: time, required: true },
  claimTtlSeconds: {
    control: duration(["minute", "hour", "day"], t("couponForm.timeLimit")),
    attributes: { max: "9999" },
    edit: false,
    words: timeLimit,
  },
  requiresPoll: {
    control: pollPicker,
    inputName: "requiresPollId",
    edit: false,
    words: ({ id, question }) => linkTo("poll", id, question),
  },
  listed: { control: checkbox, label: t("couponForm.listed") },
  paused: { control: checkbox, label: t("couponForm.paused"), create: false },
  singleUseCodes: { control: checkbox, label: t("couponForm.singleUse"), edit: false },
  allowSelfRedeem: { control: checkbox, label: t("couponForm.selfRedeem"), edit: false },
};
