// /polls/{id}/scoreboard: for a projector, or with ?transparent for a stream's overlay.
/** @import { Poll } from "../lib/types.js" */
import { byId, setText, showOnly } from "../lib/dom.js";
import { count, plural } from "../lib/format.js";
import { watchAs } from "../lib/live.js";
import { run } from "../lib/messages.js";
import { load, signIn } from "../lib/session.js";
import { tabMemory } from "../lib/storage.js";
import { bars } from "../parts/bars.js";
import * as polls from "../parts/poll.js";
import { showInvitation } from "./invitation.js";

const MAX_BARS = 42;
const MAX_ROWS = 14;
const MAX_ROWS_IN_ONE_COLUMN = 8;

const wishes = new URLSearchParams(location.search);
document.documentElement.classList.toggle("transparent", wishes.has("transparent"));
const theme = wishes.get("theme")?.toLowerCase();
if (theme === "dark") byId("dark", HTMLLinkElement).media = "all";
if (theme === "light") byId("dark", HTMLLinkElement).media = "not all";

run(async () => {
  const id = polls.pollIdInPath();
  // Only a token in this page's own link counts. The projector's laptop is often signed in as an
  // admin, whose token would put hidden results on the wall.
  watchAs((await signIn(tabMemory, `scoreboard:${id}`))?.token);
  const start = await load(`query($id: ID!) { poll(id: $id) { id } }`, { id });
  if (!start.poll) return polls.showMissingPoll();

  const showBars = bars(byId("bars"), MAX_BARS);
  const showCountdown = polls.countdown((left, event) => {
    setText("time-left", left);
    setText("time-unit", event === "Opens" ? "until voting opens" : "left to vote");
    showOnly({ clock: left });
  });
  showInvitation(id);
  polls.watchPoll(id, (poll) => {
    document.title = `${poll.question} · Scoreboard`;
    showOnly({ main: true, invitation: poll.status !== "CLOSED" });
    polls.showStatus(byId("status"), poll);
    setText("question", poll.question);
    setText("verdict", polls.verdictOf(poll));
    setText("withheld", polls.whyHidden(poll));
    setText("total", count(poll.ballotCount));
    setText("total-unit", poll.ballotCount === 1 ? "ballot" : "ballots");
    const more = poll.options.length - MAX_BARS;
    setText("more", more > 0 ? `and ${plural(more, "more option")}` : "");
    fitToScreen(poll);
    showBars(poll);
    showCountdown(poll);
  });
});

/** @param {Poll} poll */
function fitToScreen({ options, question }) {
  const shown = Math.min(options.length, MAX_BARS);
  const columns = shown <= MAX_ROWS_IN_ONE_COLUMN ? 1 : Math.max(2, Math.ceil(shown / MAX_ROWS));
  const list = byId("bars");
  list.style.setProperty("--columns", String(columns));
  list.style.setProperty("--rows", String(Math.ceil(shown / columns)));
  list.classList.toggle("dense", shown > 5);
  list.classList.toggle(
    "wordy",
    options.some(({ label }) => label.length > 36),
  );
  byId("question").classList.toggle("modest", question.length > 60 || columns > 1);
  byId("question").classList.toggle("long", question.length > 140);
}
