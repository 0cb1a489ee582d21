// Numbers, money and times as text.
/** @import { Money } from "#schema" */
import { serverNow } from "./clock.js";
import { locale, t } from "./language.js";

const numbers = new Intl.NumberFormat(locale, { maximumFractionDigits: 4 });
const shares = new Intl.NumberFormat(locale, { style: "percent", minimumFractionDigits: 1 });
const moments = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const ages = new Intl.RelativeTimeFormat(locale, { style: "short" });

export const count = numbers.format;

/** @param {number} percent */
export function share(percent) {
  return shares.format(percent / 100);
}

/** @param {Money} money */
export function price({ amount, currency }) {
  // The server's own decimals, since a browser's table may round a currency to fewer.
  const decimals = /\.0*[1-9]/.test(amount) ? amount.split(".")[1].length : 0;
  const format = new Intl.NumberFormat(locale, {
    style: "currency",
    currency,
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return format.format(/** @type {`${number}`} */ (amount));
}

/** @param {string} time */
export function moment(time) {
  return moments.format(new Date(time));
}

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((serverNow() - Date.parse(time)) / 60_000);
  if (minutes < 1) return t("time.justNow");
  if (minutes < 60) return ages.format(-minutes, "minute");
  if (minutes < 24 * 60) return ages.format(-Math.floor(minutes / 60), "hour");
  return ages.format(-Math.floor(minutes / (24 * 60)), "day");
}

/** @param {string} time @returns {string} Like 4:07, 1:04:07 or 3d 4h. */
export function timeUntil(time) {
  const seconds = Math.max(0, Math.ceil((Date.parse(time) - serverNow()) / 1000));
  const hours = Math.floor(seconds / 3600);
  if (hours >= 24) return t("time.days", { days: Math.floor(hours / 24), hours: hours % 24 });
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return clock.replace(/^(00:)?0?/, "");
}
