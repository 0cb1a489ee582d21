// /polls/{id}/scoreboard and /s/{code}/scoreboard: for a projector, or with ?transparent for a stream's overlay.
/** @import { Poll } from "#graphql" */
/** @import { Stage } from "../parts/stage.js" */
import { byId, setText, setTitle, showOnly } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { t } from "../lib/language.js";
import { watchAs } from "../lib/live.js";
import { run, toast } from "../lib/messages.js";
import { signIn } from "../lib/session.js";
import { tabMemory } from "../lib/storage.js";
import { languageSwitch } from "../parts/account.js";
import { bars } from "../parts/bars.js";
import { ruleOf, showOutcome, turnoutOf } from "../parts/outcome.js";
import * as polls from "../parts/poll.js";
import { inShow, pathOf, readStage, watchStage, whyEmpty } from "../parts/stage.js";
import { fit, fitFigure, fitQuestions } from "./fit.js";
import { showInvitation } from "./invitation.js";
import { questions } from "./questions.js";
import { forceTheme } from "./theme.js";

const TURN_MS = 8000;
const MAX_LARGE_TITLE = 50;

const parameters = new URLSearchParams(location.search);
const isOverlay = parameters.has("transparent");
document.documentElement.classList.toggle("transparent", isOverlay);
const theme = parameters.get("theme")?.toLowerCase();
if (theme === "dark" || theme === "light") forceTheme(theme);

run(async () => {
  // Only a token in this page's own link counts. The projector's laptop is often signed in as an
  // admin, whose token would put hidden results on the wall.
  const name = `scoreboard:${location.pathname}`;
  // An overlay is on air, so with a bad token it shows what the public sees and no word more.
  const token = (await signIn(tabMemory, name, isOverlay ? console.warn : toast))?.token;
  watchAs(token);
  let { stage } = await readStage(token);
  let turn = 0;
  let turnTimer = 0;
  const showBars = bars(byId("bars"));
  const showQuestions = questions(render);
  const showCountdown = polls.countdown((left, event) => {
    setText("time-left", left);
    setText("time-unit", event === "Opens" ? t("board.untilOpen") : t("board.untilClose"));
    showOnly({ clock: left });
    fitFigure(byId("time-left"));
  });

  function render() {
    const { poll, show } = stage;
    const [heading, reason] = whyEmpty(stage);
    setTitle(`${poll?.question ?? heading} · ${t("board.title")}`);
    setText("no-poll-title", heading);
    setText("no-poll-reason", reason);
    byId("no-poll-title").classList.toggle("long", heading.length > MAX_LARGE_TITLE);
    setText("scan", show?.board && !poll ? t("board.scanToAsk") : t("board.scan"));
    const hasQuestions = showQuestions(show, !isOverlay);
    byId("main").classList.toggle("empty", !poll && !hasQuestions);
    byId("main").classList.toggle("ended", Boolean(show?.ended));
    showOnly({
      // Between polls, an overlay leaves the picture clear, but for a question on stage.
      main: poll || hasQuestions || !show || !isOverlay,
      "no-poll": !poll && !hasQuestions,
      heading: poll,
      standings: poll,
      figures: poll,
      side: poll ?? (show && !show.ended && !isOverlay),
      // A show's code is good for the polls to come, so it stays up.
      invitation: inShow || poll?.status !== "CLOSED",
    });
    showInvitation(pathOf(stage));
    if (poll) showPoll(poll);
    if (hasQuestions) fitQuestions();
  }

  /** @param {number} number */
  function startTurn(number) {
    turn = number;
    clearTimeout(turnTimer);
    turnTimer = window.setTimeout(() => startTurn(number + 1), TURN_MS);
    render();
  }

  /** @param {Poll} poll */
  function showPoll(poll) {
    polls.showStatus(byId("status"), poll);
    setText("question", poll.question);
    showOutcome(byId("verdict"), poll);
    setText("rule", ruleOf(poll));
    setText("withheld", polls.whyHidden(poll));
    setText("total", count(poll.ballotCount));
    fitFigure(byId("total"));
    setText("total-unit", t("board.ballots", { count: poll.ballotCount }));
    const sealed = polls.isSealed(poll);
    setText("turnout", sealed ? "" : turnoutOf(poll));
    setText("sealed-turnout", sealed ? turnoutOf(poll) : "");
    showOnly({ bars: !sealed, sealed });
    const total = poll.options.length;
    const atOnce = Math.min(total, fit(poll));
    const from = (turn % Math.ceil(total / atOnce)) * atOnce;
    const to = Math.min(total, from + atOnce);
    setText(
      "more",
      atOnce < total && !sealed ? t("board.places", { from: from + 1, to, total }) : "",
    );
    showBars(poll, [], { from, to });
    showCountdown(poll);
  }

  byId("language").append(languageSwitch());
  startTurn(0);
  watchStage((latest) => {
    const isNewPhase = phaseOf(latest) !== phaseOf(stage);
    stage = latest;
    // The leaders get a whole turn in a new poll, and when a poll closes or its winners are named.
    if (isNewPhase) startTurn(0);
    else render();
  });
  addEventListener("resize", render);
});

/** @param {Stage} stage */
function phaseOf({ poll }) {
  return poll && JSON.stringify([poll.id, poll.status, polls.resultsAreHidden(poll), poll.winners]);
}
