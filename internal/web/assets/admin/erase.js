// Erases a user, once the admin has typed their id again.

import { onPress } from "../lib/action.js";
import { byId, setText } from "../lib/dom.js";
import { Mistake } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { showLookalikes } from "./lookalikes.js";
import { LONG_CHANGE_MS, send } from "./staff.js";

const ERASE = gql(
  "mutation($userId: ID!) { userErase(userId: $userId) { userErrors { code message field } } }",
);

/** @param {string} userId */
export function offerErasure(userId) {
  setText("erase-subject", userId);
  const dialog = onSubmit(byId("erase-form", HTMLFormElement), async ({ again }) => {
    if (again !== userId.trim()) throw new Mistake("again", t("erase.notConfirmed"));
    await send(ERASE, { userId }, LONG_CHANGE_MS);
    // This page's address has the erased id, so it must not stay in the browser's history.
    location.replace("/admin?view=users&erased");
  });
  onPress(byId("erase"), async () => {
    await showLookalikes("erase-alike", [userId]);
    // The field is cleared, or an id that was typed earlier would confirm this erasure.
    dialog.open({}, "", { again: "" });
  });
}
