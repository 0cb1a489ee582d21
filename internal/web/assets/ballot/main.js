// /polls/{id} and /s/{code}: a phone's page, which puts up a ballot for each poll that comes before it.
/** @import { StagedPoll } from "#graphql" */
import { sleep } from "../lib/api.js";
import { byId, setText, setTitle, showOnly } from "../lib/dom.js";
import { ignorePresses } from "../lib/list.js";
import { watchAs } from "../lib/live.js";
import { run } from "../lib/messages.js";
import { guestToken, isEmbedded, signIn, signInHasExpired } from "../lib/session.js";
import { seesHiddenCounts, showAccount } from "../parts/account.js";
import { inShow, readStage, watchStage, whyEmpty } from "../parts/stage.js";
import { openBallot } from "./ballot.js";
import { loadExtra } from "./extras.js";
import { signInEarly } from "./guest.js";
import { openPolls } from "./open-polls.js";

// How long the socket waits for a new guest's token, to save a second connection.
const SIGN_IN_PATIENCE_MS = 2000;

run(async () => {
  const [user, start] = await Promise.all([signIn(), readStage()]);
  showAccount(user);
  watchAs(user?.token ?? guestToken());
  // Staff can preview a draft, which the first query, sent with no token, cannot see.
  if (seesHiddenCounts(user) && !start.stage.poll) {
    start.stage = (await readStage(user?.token)).stage;
  }
  // Each poll gets a copy, so that no tick, message or listener of one is left over for the next.
  const blank = byId("ballot").cloneNode(true);
  /** @type {ReturnType<typeof openBallot> | undefined} */
  let ballot;
  /** @type {StagedPoll | null} The value that the ballot got last. It may have read a newer one itself. */
  let taken = null;
  let { stage } = start;
  const earlier = openPolls(showStage);
  /** @type {ReturnType<typeof import("../questions/main.js").addQuestions> | undefined} */
  let showQuestions;

  /** @param {StagedPoll | null} poll @param {boolean} atLoad */
  function replaceBallot(poll, atLoad) {
    ballot?.leave();
    byId("ballot").replaceWith(blank.cloneNode(true));
    showOnly({ ballot: poll });
    ballot = poll ? openBallot(poll, user, start.captcha, atLoad) : undefined;
    // Someone who is busy with the questions is left there.
    if (atLoad || byId("polls").hidden) return;
    ignorePresses(byId("ballot"));
    // The reader of the page around a frame may be busy elsewhere.
    if (!isEmbedded || document.hasFocus()) byId("question").focus();
    scrollTo({ top: 0 });
  }

  /**
   * Has the socket carry the voter's token before the first tap. The results of a poll that shows them
   * only to those who have voted would otherwise wait for a reconnection.
   */
  async function prepareVoter() {
    const { poll } = stage;
    const awaitsGuests = !poll || (poll.allowGuests && poll.status !== "CLOSED");
    if (user || start.captcha || signInHasExpired() || !awaitsGuests) return;
    const token = await signInEarly();
    if (token) watchAs(token);
  }

  async function loadQuestions() {
    const { addQuestions } = await loadExtra("questions");
    showQuestions ??= addQuestions(user, start.captcha);
    showStage();
  }

  function showStage(atLoad = false) {
    const { show } = stage;
    const poll = earlier.choose(stage);
    const [heading, reason] = whyEmpty(stage);
    setTitle(poll?.question ?? heading);
    setText("show-title", show && (poll || (show.board && !show.ended)) ? show.title : "");
    setText("no-poll-title", poll ? "" : heading);
    setText("no-poll-reason", poll ? "" : reason);
    showOnly({ main: true, "no-poll": !poll });
    if (showQuestions) showQuestions(show);
    else if (show?.board) loadQuestions();
    if (poll?.id !== ballot?.id) replaceBallot(poll, atLoad);
    else if (poll && poll !== taken) ballot?.take(poll);
    taken = poll;
  }

  showStage(true);
  await Promise.race([prepareVoter(), sleep(SIGN_IN_PATIENCE_MS)]);
  watchStage((latest) => {
    stage = latest;
    showStage();
    prepareVoter();
  });
  if (inShow) earlier.watch();
});
