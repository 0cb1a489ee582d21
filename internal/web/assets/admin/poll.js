// One poll in the console: its live result, and the controls that steer it.
/** @import { Poll } from "../lib/types.js" */
import { REFUSALS, request } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { byId, onPress, setText, showOnly } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { fill, onSubmit } from "../lib/forms.js";
import { complain, toast } from "../lib/messages.js";
import { keepRefreshing } from "../lib/pages.js";
import { load } from "../lib/session.js";
import { bars } from "../parts/bars.js";
import * as polls from "../parts/poll.js";
import { showChart } from "./chart.js";
import { sources } from "./sources.js";
import { voidDialog } from "./void.js";

// The chart and the sources read all of a poll's ballots, so they wait for a change and then this long.
const ANALYSIS_EVERY_MS = 3000;
const FINALIZE_WARNING =
  "Finalize this poll? It can never be reopened, and no ballot can be voided or restored.";
const UPDATE = `mutation($id: ID!, $input: PollUpdateInput!) {
  pollUpdate(id: $id, input: $input) { ${REFUSALS} }
}`;

/** @param {string} id @param {string} token @param {() => Promise<unknown>} refreshList */
export async function showPoll(id, token, refreshList) {
  const start = await load(
    `query($id: ID!) { poll(id: $id) { ${polls.POLL_FIELDS} } }`,
    { id },
    token,
  );
  if (!start.poll) return toast("There is no such poll.");
  /** @type {Poll} */
  let poll = start.poll;
  let analysed = "";
  let savedSettings = "";
  const showBars = bars(byId("bars"));
  const showCountdown = polls.countdownIn("countdown");
  const openVoid = voidDialog(() => poll, token);
  const refreshSources = sources(id, token, openVoid);

  function render() {
    polls.showStatus(byId("status"), poll);
    showCountdown(poll);
    setText("question", poll.question);
    setText("total", plural(poll.ballotCount, "ballot"));
    setText("verdict", polls.verdictOf(poll));
    byId("poll").classList.toggle("final", Boolean(poll.finalizedAt));
    showOnly({
      poll: true,
      open: poll.status !== "OPEN" && !poll.finalizedAt,
      close: poll.status === "OPEN",
      finalize: poll.status === "CLOSED" && !poll.finalizedAt,
      deadline: poll.status === "OPEN",
      "no-deadline": poll.closesAt,
    });
    showBars(poll);
    // Only when they change, or each ballot would undo what the admin is choosing.
    const { resultsVisibility, allowGuests, listed } = poll;
    const settings = { resultsVisibility, allowGuests, listed };
    if (JSON.stringify(settings) === savedSettings) return;
    savedSettings = JSON.stringify(settings);
    fill(byId("poll-settings", HTMLFormElement), settings);
  }

  async function analyse() {
    const counts = poll.options.map((option) => option.votes).join();
    if (counts === analysed) return;
    await Promise.all([showChart(poll, token), refreshSources()]);
    analysed = counts;
  }

  byId("ballot-link", HTMLAnchorElement).href = `/polls/${poll.id}`;
  byId("scoreboard-link", HTMLAnchorElement).href = `/polls/${poll.id}/scoreboard`;
  onPress(byId("void"), () => openVoid(""));
  offerControls(id, token, refreshList);
  render();
  polls.watchPoll(id, (latest) => {
    poll = latest;
    render();
  });
  keepRefreshing(ANALYSIS_EVERY_MS, analyse);
  await analyse().catch(complain);
}

/**
 * These are sent once: a late repeat could undo what an admin has done since.
 * @param {string} id @param {string} token @param {() => Promise<unknown>} refreshList
 */
function offerControls(id, token, refreshList) {
  /** @param {string} name */
  const act = (name) =>
    request(`mutation($id: ID!) { ${name}(id: $id) { ${REFUSALS} } }`, { id }, { token })
      .then(refreshList)
      .catch(complain);
  /** @param {object} input */
  const update = (input) => request(UPDATE, { id, input }, { token });

  onPress(byId("open"), () => act("pollOpen"));
  onPress(byId("close"), () => act("pollClose"));
  onPress(byId("finalize"), () => confirm(FINALIZE_WARNING) && act("pollFinalize"));
  onPress(byId("no-deadline"), () => update({ closesAt: null }).catch(complain));
  onSubmit(byId("deadline", HTMLFormElement), ({ minutes }) =>
    update({ closesAt: new Date(serverNow() + Number(minutes) * 60_000) }),
  );
  onSubmit(byId("poll-settings", HTMLFormElement), async ({ resultsVisibility, ...ticked }) => {
    await update({
      resultsVisibility,
      allowGuests: "allowGuests" in ticked,
      listed: "listed" in ticked,
    });
    toast("Saved.");
  });
}
