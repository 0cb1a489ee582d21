// /embed.js: four elements for another site's page. Nothing that it imports may touch that page outside them.
import { showList } from "./board.js";
import { define } from "./element.js";
import { showFrame } from "./frame.js";
import { showVote } from "./vote.js";

define("ovation-vote", ["board", "key"], showVote);
define("ovation-board", ["board", "order", "first", "group", "status", "full"], (place) => {
  const { board, order, group, status, full } = place.given;
  if (full === undefined) return showList(place);
  return showFrame(place, `/b/${encodeURIComponent(board)}`, { order, group, status });
});
define("ovation-poll", ["poll"], (place) =>
  showFrame(place, `/polls/${encodeURIComponent(place.given.poll)}`));
define("ovation-show", ["code"], (place) =>
  showFrame(place, `/s/${encodeURIComponent(place.given.code)}`));
