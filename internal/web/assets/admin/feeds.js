// The addresses from which a broadcast takes a poll's or a show's result. None of them has a token.
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";

/** @param {string} ballot The path of the ballot page. @param {string} feed The path under which the feed's files are. */
export function offerFeeds(ballot, feed) {
  const paths = [
    [t("feeds.overlay"), `${ballot}/scoreboard?transparent`],
    [t("feeds.format", { format: "JSON" }), `${feed}/results.json`],
    [t("feeds.rows"), `${feed}/rows.json`],
    [t("feeds.format", { format: "CSV" }), `${feed}/results.csv`],
  ];
  const entries = paths.map(([name, href]) => {
    const link = h("a", { href, target: "_blank" }, h("code", {}, location.origin + href));
    return h("div", {}, h("dt", {}, name), h("dd", {}, link));
  });
  byId("feed-addresses").replaceChildren(...entries);
  showOnly({ feeds: true });
}
