// Makes the passes of a roll's members and their proxies.
/** @import { PassInput } from "#schema" */
import { onPress } from "../lib/action.js";
import { byId, enable, setText, showOnly } from "../lib/dom.js";
import { fieldsOf } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { t } from "../lib/language.js";
import { allPasses, firstPassOf, issue, renewalOf } from "./pass-forms.js";
import { allMembers } from "./roll-members.js";
import { staff } from "./staff.js";

// An erased member stays on the roll under such an id, which belongs to nobody.
const ERASED = /^erased-[a-z2-7]{20}$/;

/** @param {string} id The roll's. */
export function offerPasses(id) {
  const form = byId("roll-passes-form", HTMLFormElement);
  /** @type {Record<"fresh" | "renewed", PassInput[]>} Read before the dialog opens, so that a repeat asks for the same passes. */
  let holders = { fresh: [], renewed: [] };
  const chosen = () =>
    fieldsOf(form).replaces ? [...holders.fresh, ...holders.renewed] : holders.fresh;

  function showCount() {
    const count = chosen().length;
    setText("roll-passes-submit", t("passes.submit", { count }));
    enable(byId("roll-passes-submit"), count > 0);
  }

  const dialog = onSubmit(form, async (_, submission) => {
    if (chosen().length > 0) await issue(chosen(), submission);
  });
  form.addEventListener("input", showCount);
  onPress(byId("roll-passes"), async () => {
    holders = await holdersOf(id);
    setText("roll-passes-fresh", t("passes.without", { count: holders.fresh.length }));
    setText("roll-passes-renewed", t("passes.replaceAll", { count: holders.renewed.length }));
    showOnly({
      "roll-passes-own": holders.fresh.some(({ userId }) => userId === staff.viewer.id),
      "roll-passes-replaces": holders.renewed.length > 0,
    });
    dialog.open({}, id, { replaces: false });
    showCount();
  });
}

/** Sorts the roll's members and proxies by whether they have a pass that still works. @param {string} id */
async function holdersOf(id) {
  const [members, passes] = await Promise.all([allMembers(id), allPasses()]);
  const names = new Map(members.map((member) => [member.id, member.name]));
  for (const { proxyId } of members) if (proxyId && !names.has(proxyId)) names.set(proxyId, null);
  /** @type {Record<"fresh" | "renewed", PassInput[]>} */
  const holders = { fresh: [], renewed: [] };
  for (const [userId, name] of names) {
    if (ERASED.test(userId)) continue;
    const pass = passes.get(userId);
    if (!pass) holders.fresh.push(firstPassOf(userId, name));
    // A new pass would sign this admin out before they could read any of the codes.
    else if (userId !== staff.viewer.id) holders.renewed.push(renewalOf(pass, name));
  }
  return holders;
}
