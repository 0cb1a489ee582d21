// /polls/{id} and /s/{code}: a phone's page, which puts up a ballot for each poll that comes before it.
/** @import { Stage } from "../parts/stage.js" */
/** @import { StagedPoll } from "#graphql" */
import { sleep } from "../lib/api.js";
import { byId, setText, showOnly } from "../lib/dom.js";
import { ignorePresses } from "../lib/list.js";
import { watchAs } from "../lib/live.js";
import { run } from "../lib/messages.js";
import { guestToken, isEmbedded, signIn, signInHasExpired } from "../lib/session.js";
import { seesHiddenCounts, showAccount } from "../parts/account.js";
import { readStage, watchStage, whyEmpty } from "../parts/stage.js";
import { openBallot } from "./ballot.js";
import { signInEarly } from "./guest.js";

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

  /** @param {StagedPoll | null} poll @param {boolean} atLoad */
  function replaceBallot(poll, atLoad) {
    ballot?.leave();
    byId("ballot").replaceWith(blank.cloneNode(true));
    showOnly({ ballot: poll });
    ballot = poll ? openBallot(poll, user, start.captcha, atLoad) : undefined;
    if (atLoad) return;
    ignorePresses(byId("ballot"));
    // The reader of the page around a frame may be busy elsewhere.
    if (!isEmbedded || document.hasFocus()) byId("question").focus();
    scrollTo({ top: 0 });
  }

  /**
   * Has the socket carry the voter's token before the first tap. The results of a poll that shows them
   * only to those who have voted would otherwise wait for a reconnection.
   * @param {Stage} stage
   */
  async function prepareVoter({ poll }) {
    const awaitsGuests = !poll || (poll.allowGuests && poll.status !== "CLOSED");
    if (user || start.captcha || signInHasExpired() || !awaitsGuests) return;
    const token = await signInEarly();
    if (token) watchAs(token);
  }

  /** @param {Stage} stage */
  function showStage(stage) {
    const { poll, show } = stage;
    const [heading, reason] = whyEmpty(stage);
    document.title = `${poll?.question ?? heading} · Ovation`;
    setText("show-title", poll && show ? show.title : "");
    setText("no-poll-title", poll ? "" : heading);
    setText("no-poll-reason", poll ? "" : reason);
    showOnly({ main: true, "no-poll": !poll });
    if (poll?.id !== ballot?.id) replaceBallot(poll, stage === start.stage);
    else if (poll) ballot?.take(poll);
  }

  showStage(start.stage);
  await Promise.race([prepareVoter(start.stage), sleep(SIGN_IN_PATIENCE_MS)]);
  watchStage((stage) => {
    showStage(stage);
    prepareVoter(stage);
  });
});
