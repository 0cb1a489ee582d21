// Turns the API's errors into what a user reads. The API's own messages are for programmers.
import { ApiError, Refusal } from "./api.js";
import { moment } from "./format.js";
import { hasMessage, t } from "./language.js";

/**
 * A message named refusal.CODE.field comes before the one named refusal.CODE.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    reportError(error);
    return t("page.broken");
  }
  if (error instanceof Refusal && error.bannedUntil) {
    return t("account.bannedUntil", { time: moment(error.bannedUntil) });
  }
  const field = error instanceof Refusal ? error.field.findLast((part) => !/^\d+$/.test(part)) : "";
  const key = [`refusal.${error.code}.${field}`, `refusal.${error.code}`].find(hasMessage);
  if (key) return t(key, { count: error.retryAfterSeconds ?? 1 });
  return t("refusal.other", { reason: error.message });
}
