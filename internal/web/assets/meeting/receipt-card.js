// A secret poll's receipts, and after the close their check against the published list.
/** @import { Poll } from "#graphql" */
import { onPress } from "../lib/action.js";
import { byId, h, setContent, setText, showOnly } from "../lib/dom.js";
import { phrase, t } from "../lib/language.js";
import { listOf, resultsAreHidden } from "../parts/poll.js";
import { agreesWith, cleanReceipt, digestOf, inGroups, readBallots } from "./recount.js";

/** @typedef {{receipt: string, name: string}} Receipt The name is empty for the voter's own. */

const TIMEOUT_MS = 30_000;

/** @param {string | undefined} token */
export function receiptCard(token) {
  const typed = byId("typed-receipt", HTMLInputElement);
  const button = byId("check");
  const findings = byId("findings");
  const download = byId("download", HTMLAnchorElement);
  /** @type {Poll} */
  let poll;
  /** @type {Receipt[]} */
  let receipts = [];

  async function check() {
    findings.replaceChildren();
    const bytes = await fetchList(poll.id, token).catch(console.error);
    if (!bytes) return findings.append(finding(false, t("receipt.noList")));
    const ballots = readBallots(new TextDecoder().decode(bytes));
    const sought = new Set([...receipts.map(({ receipt }) => receipt), cleanReceipt(typed.value)]);
    sought.delete("");
    for (const receipt of sought) {
      const ballot = ballots.find((each) => each.receipt === receipt);
      const labels = listOf(poll.options.filter(({ id }) => ballot?.optionIds.includes(id)));
      const values = { receipt: h("code", {}, inGroups(receipt)), labels };
      const words = ballot ? phrase("receipt.found", values) : phrase("receipt.missing", values);
      findings.append(finding(Boolean(ballot), ...words));
    }
    const agrees = agreesWith(ballots, poll);
    const count = ballots.length;
    findings.append(
      finding(agrees, agrees ? t("receipt.agrees", { count }) : t("receipt.differs", { count })),
    );
    const digest = await digestOf(bytes);
    if (digest && digest !== poll.ballotsDigest)
      findings.append(finding(false, t("receipt.otherDigest")));
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob([bytes], { type: "text/csv" }));
    download.hidden = false;
  }

  onPress(button, check);
  typed.addEventListener("keydown", ({ key }) => key === "Enter" && button.click());

  /** @param {Poll} latest @param {Receipt[]} kept @param {boolean} hasVoted */
  return (latest, kept, hasVoted) => {
    poll = latest;
    receipts = kept;
    const canCheck = poll.ballotsDigest !== null && !resultsAreHidden(poll);
    const rows = kept.map(({ receipt, name }) =>
      h("li", {}, h("bdi", {}, name || t("receipt.own")), h("code", {}, inGroups(receipt))),
    );
    setContent(byId("receipt-list"), ...rows);
    const lacksOwn = hasVoted && kept.every(({ name }) => name);
    const advice = kept.length > 0 && !canCheck ? t("receipt.keep") : "";
    setText("receipt-advice", lacksOwn ? t("receipt.elsewhere") : advice);
    showOnly({
      receipts: poll.secret && (hasVoted || kept.length > 0 || canCheck),
      "receipt-list": kept.length > 0,
      checking: canCheck,
    });
  };
}

/** @param {boolean} good @param {(string | Node)[]} words */
function finding(good, ...words) {
  return h("p", { class: `notice ${good ? "good" : "bad"}` }, ...words);
}

/** @param {string} id The poll's. @param {string | undefined} token */
async function fetchList(id, token) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const response = await fetch(`/polls/${id}/ballots.csv`, { headers, signal: timeout.signal });
  return response.ok ? response.arrayBuffer() : undefined;
}
