// Stands in an extra's script for each module that holds the page's state. extras.js says why.
import translations from "../lib/translations.js";

/** @type {typeof import("./extras.js").lent} */
const lent = Reflect.get(window, "ovationLent");

export const {
  ApiError,
  browserMemory,
  explain,
  guestToken,
  hasCode,
  howToSignIn,
  ignorePresses,
  keyedList,
  language,
  load,
  locale,
  newKey,
  onPress,
  phrase,
  Refusal,
  requestWithRetries,
  serverNow,
  setFresh,
  showError,
  signInAsGuest,
  signInHasExpired,
  t,
  takesPart,
  toast,
  watch,
} = lent;

lent.addMessages(translations);
