// The list of passes.
/** @import { ListedPass } from "#graphql" */
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { pagedList } from "../lib/pages.js";
import { askFirst } from "./dialogs.js";
import { offerDownloads } from "./downloads.js";
import { hasExpired, offerNewPass, readPasses, replacePass } from "./pass-forms.js";
import { REVOKE } from "./person.js";
import { badge, facts, instant, line, linkTo, message, recordRows } from "./records.js";
import { send, staff } from "./staff.js";

const REFRESH_MS = 10_000;

export function showPasses() {
  showOnly({ "passes-view": true });
  offerNewPass("new-pass");
  offerDownloads(["passes"]);

  /** @param {string} userId */
  async function end(userId) {
    await send(REVOKE, { userId });
    toast(t("passes.ended"));
    list.refresh();
  }

  const isOthers = (/** @type {ListedPass} */ { id }) => id !== staff.viewer.id;
  const list = pagedList({
    list: byId("passes"),
    search: byId("pass-search", HTMLInputElement),
    read: (after, search) => readPasses(search, 25, after),
    createRow: recordRows(
      drawPass,
      {
        label: t("passes.replaceVerb"),
        // An expired pass was meant to end, and its roles must not come back at one press.
        isOffered: (pass) => isOthers(pass) && !hasExpired(pass),
        run: ({ id, name }) => replacePass(id, name),
      },
      {
        label: t("passes.endVerb"),
        isOffered: isOthers,
        run: ({ id }) => askFirst("passes.end", () => end(id)),
      },
    ),
    everyMs: REFRESH_MS,
  });
  byId("handout").addEventListener("close", () => list.refresh());
}

/** @param {ListedPass} pass */
function drawPass(pass) {
  const { id, name, roles, createdAt, expiresAt } = pass;
  return [
    line(
      h("strong", {}, linkTo("person", id, name ?? id)),
      ...roles.map((role) => badge("active", t(`role.${role}`))),
      hasExpired(pass) && badge("expired", t("passes.expired")),
    ),
    facts(
      name && name !== id && id,
      message("polls.created", { time: instant(createdAt) }),
      expiresAt && message("ban.until", { time: instant(expiresAt) }),
    ),
  ];
}
