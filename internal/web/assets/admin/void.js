// Voids or restores ballots, after a preview of how many.
import { ApiError, hasCode, REFUSALS, request } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { byId, enable, h, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { blame, fieldsOf, fill, onSubmit, toInstant } from "../lib/forms.js";
import { toast } from "../lib/messages.js";

const TYPING_PAUSE_MS = 300;
const CHANGE_TIMEOUT_MS = 10 * 60_000;
const PREVIEW = "query($filter: VoteFilter!) { votes(filter: $filter, first: 1) { totalCount } }";
// By the status of the ballots that they change.
const CHANGES = {
  COUNTED: { mutation: "votesVoid", verb: "Void", done: "Voided" },
  VOIDED: { mutation: "votesRestore", verb: "Restore", done: "Restored" },
};

/**
 * Returns a function that opens the dialog on a network.
 * @param {() => import("../lib/types.js").Poll} currentPoll @param {string} token
 */
export function voidDialog(currentPoll, token) {
  const form = byId("void-form", HTMLFormElement);
  /** @type {{filter: ReturnType<typeof readFilter>, atMost: number} | undefined} */
  let previewed;
  let latest = 0;

  function readFilter() {
    const { status, network, optionId, from, until } = fieldsOf(form);
    // Ending the filter now keeps ballots that arrive later out of both the preview and the change.
    const end = Math.min(serverNow(), until ? Date.parse(until) : Infinity);
    return {
      pollId: currentPoll().id,
      status: /** @type {keyof typeof CHANGES} */ (status),
      network,
      optionId,
      from: toInstant(from),
      until: new Date(end),
    };
  }

  async function preview() {
    const mine = ++latest;
    const filter = readFilter();
    const { verb } = CHANGES[filter.status];
    previewed = undefined;
    enable(byId("void-submit"), false);
    setText("void-submit", verb);
    setText("void-preview", "Counting…");
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (mine !== latest) return;
    try {
      const atMost = (await request(PREVIEW, { filter }, { token })).votes.totalCount;
      if (mine !== latest) return;
      previewed = { filter, atMost };
      setText("void-preview", `This will ${verb.toLowerCase()} ${plural(atMost, "ballot")}.`);
      setText("void-submit", `${verb} ${plural(atMost, "ballot")}`);
      enable(byId("void-submit"), atMost > 0);
    } catch (error) {
      if (mine === latest) setText("void-preview", blame(form, error));
    }
  }

  form.addEventListener("input", ({ target }) => {
    if (target !== form.elements.namedItem("reason")) preview();
  });
  onSubmit(form, async ({ reason = "" }) => {
    if (!previewed?.atMost) throw new ApiError("PREVIEW", "the preview shows no ballots to change");
    const { mutation, done } = CHANGES[previewed.filter.status];
    const change = `mutation($filter: VoteFilter!, $atMost: Int!, $reason: String!) {
      change: ${mutation}(filter: $filter, atMost: $atMost, reason: $reason) { count ${REFUSALS} }
    }`;
    try {
      const options = { token, timeoutMs: CHANGE_TIMEOUT_MS };
      const data = await request(change, { ...previewed, reason }, options);
      toast(`${done} ${plural(data.change.count, "ballot")}.`);
    } catch (error) {
      if (hasCode(error, "CONFLICT", "UNAVAILABLE")) preview();
      throw error;
    }
  });

  return (/** @type {string} */ network) => {
    form.reset();
    byId("void-option").replaceChildren(
      h("option", { value: "" }, "Any"),
      ...currentPoll().options.map(({ id, label }) => h("option", { value: id }, label)),
    );
    fill(form, { network });
    byId("void-dialog", HTMLDialogElement).showModal();
    preview();
  };
}
