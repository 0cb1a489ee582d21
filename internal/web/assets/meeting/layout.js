// The elements that a meeting adds to a ballot. They are not in its template, which every phone loads.
import { byId, h } from "../lib/dom.js";
import { t } from "../lib/language.js";

export function extendBallot() {
  byId("privacy").before(h("p", { id: "rule", class: "muted" }));
  byId("guidance").before(
    h("p", { id: "weight" }),
    h(
      "fieldset",
      { id: "proxies" },
      h("legend", {}, t("proxy.title")),
      h("ul", { id: "represented" }),
    ),
  );
  byId("withheld").before(h("p", { id: "turnout", class: "muted" }));
  byId("results").after(receiptSection());
  byId("privacy").after(
    h(
      "details",
      { id: "secrecy", class: "muted" },
      h("summary", {}, t("secrecy.title")),
      h("p", {}, t("secrecy.limits")),
    ),
  );
}

function receiptSection() {
  const typed = h("input", {
    id: "typed-receipt",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  return h(
    "section",
    { id: "receipts", class: "card stack", "aria-labelledby": "receipts-title" },
    h("h2", { id: "receipts-title" }, t("receipt.title")),
    h("ul", { id: "receipt-list", class: "stack" }),
    h("p", { id: "receipt-advice", class: "muted" }),
    h(
      "div",
      { id: "checking", class: "stack" },
      h("label", {}, t("receipt.typed"), typed),
      h("button", { id: "check", type: "button" }, t("receipt.check")),
      h("div", { id: "findings", class: "stack", role: "status" }),
      h("a", { id: "download", download: "ballots.csv", hidden: "" }, t("receipt.download")),
    ),
  );
}
