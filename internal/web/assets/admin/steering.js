// The buttons that open, close, finalize and remove a poll, and set its deadline.
/** @import { Poll } from "#graphql" */

import { onPress } from "../lib/action.js";
import { ApiError, hasCode } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { byId, enable, showOnly } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { showError } from "../lib/messages.js";
import { askFirst } from "./dialogs.js";
import { remove, send, update } from "./staff.js";

export const OPEN = gql(
  "mutation($id: ID!) { pollOpen(id: $id) { userErrors { code message field } } }",
);
const CLOSE = gql(
  "mutation($id: ID!) { pollClose(id: $id) { userErrors { code message field } } }",
);
const FINALIZE = gql(
  "mutation($id: ID!) { pollFinalize(id: $id) { userErrors { code message field } } }",
);

/** Asks first if closing loses something. @param {Pick<Poll, "id" | "status" | "secret">} poll */
export async function closePoll({ id, status, secret }) {
  const close = () => send(CLOSE, { id });
  if (secret) askFirst("steer.seal", close);
  else if (status !== "OPEN") askFirst("steer.close", close);
  else await close();
}

/** @param {string} id */
async function removePoll(id) {
  try {
    await remove("Poll", id);
  } catch (error) {
    throw hasCode(error, "LOCKED") ? new ApiError("POLL_NEEDED", "the poll must stay") : error;
  }
}

/**
 * Returns a function to call with each value of the poll. Each button keeps its place in every
 * status, so that a press meant for Open now never lands on Close now.
 * @param {string} id @returns {(poll: Poll) => void}
 */
export function offerSteering(id) {
  /** @type {Poll} */
  let poll;

  onPress(byId("open"), () => send(OPEN, { id }));
  onPress(byId("close"), () => closePoll(poll));
  onPress(byId("finalize"), () => askFirst("steer.finalize", () => send(FINALIZE, { id })));
  onPress(byId("remove-poll"), () => askFirst("steer.remove", () => removePoll(id)));
  onPress(byId("no-deadline"), () => update("Poll", id, { closesAt: null }));
  onSubmit(byId("deadline", HTMLFormElement), async ({ minutes }) => {
    const closesAt = new Date(serverNow() + Number(minutes) * 60_000).toISOString();
    try {
      await update("Poll", id, { closesAt });
    } catch (error) {
      // The form is hidden once the poll has closed, so this refusal is shown as a toast instead.
      if (!hasCode(error, "VOTING_CLOSED")) throw error;
      showError(error);
    }
  });

  return (latest) => {
    poll = latest;
    const { status, closesAt, finalizedAt } = poll;
    enable(byId("open"), status !== "OPEN");
    enable(byId("close"), status === "OPEN" || status === "SCHEDULED");
    enable(byId("finalize"), status === "CLOSED");
    enable(byId("no-deadline"), closesAt !== null);
    byId("open").classList.toggle("primary", status === "SCHEDULED" || status === "DRAFT");
    byId("close").classList.toggle("primary", status === "OPEN");
    showOnly({ steering: !finalizedAt, "remove-poll": !finalizedAt, deadline: status === "OPEN" });
  };
}
