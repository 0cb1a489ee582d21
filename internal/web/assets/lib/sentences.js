// Turns the API's errors into what a voter reads.
import { ApiError } from "./api.js";

/** @type {Record<string, string>} */
const SENTENCES = {
  UNAUTHENTICATED: "Your sign-in is no longer valid. Open a new sign-in link.",
  UNAVAILABLE: "The server did not answer, so this may not have gone through. Please try again.",
  INTERNAL: "Something went wrong on the server. Please try again.",
  VOTING_NOT_OPEN: "Voting has not opened yet.",
  VOTING_CLOSED: "Voting has closed, so this was not counted.",
  SIGN_IN_REQUIRED: "This poll is for signed-in voters. Open the sign-in link from its organizer.",
  DUPLICATE_LINK: "This link has been posted already.",
  NOT_STARTED: "This coupon cannot be claimed yet.",
  EXPIRED: "This coupon has expired.",
  ALREADY_CLAIMED: "You have claimed this coupon already.",
  NOT_ELIGIBLE: "This coupon is for those with a counted ballot in its poll.",
};

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    reportError(error);
    return "Something went wrong on this page. Please reload it.";
  }
  if (error.code === "RATE_LIMITED") {
    const seconds = error.retryAfterSeconds ?? 1;
    return `That was too many at once. Try again in ${seconds} second${seconds === 1 ? "" : "s"}.`;
  }
  // The other messages are written for people, and lack only a capital and a full stop.
  return SENTENCES[error.code] ?? asSentence(error.message);
}

/** @param {string} message */
export function asSentence(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}
