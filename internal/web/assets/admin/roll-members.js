// A roll's members, and what a clerk changes at the door. Each save names one member and only the
// fields that have changed, so that two clerks never undo each other's work.
/** @import { RollUpdateInput } from "#schema" */
/** @import { RollMember } from "#graphql" */
import { onPress, perform } from "../lib/action.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { Mistake } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { locale, t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { readAll } from "./batches.js";
import { agreesTo } from "./dialogs.js";
import { onlyPage } from "./filter.js";
import { replacePass } from "./pass-forms.js";
import { facts, line, linkTo, message, recordRows } from "./records.js";
import { keyOf } from "./sheet-members.js";
import { readWeights } from "./sheet-weights.js";
import { read, send } from "./staff.js";

export const UPDATE_ROLL = gql(`mutation($id: ID!, $input: RollUpdateInput!) {
  rollUpdate(id: $id, input: $input) { userErrors { code message field } }
}`);

const REFRESH_MS = 5000;
const TYPING_PAUSE_MS = 250;
const MEMBERS = gql(
  `query($id: ID!, $search: String, $first: Int!, $after: String) {
  roll(id: $id) { members(search: $search, first: $first, after: $after) {
    nodes { ...RollMember } pageInfo { hasNextPage endCursor }
  } }
}`,
  gql("fragment RollMember on Member { id: userId name weight proxyId }"),
);

const weights = new Intl.NumberFormat(locale, { maximumFractionDigits: 4 });

/** @param {string | number} weight */
export function weightText(weight) {
  return weights.format(Number(weight));
}

/** @param {string} id @param {string | undefined} search @param {number} first @param {string | null} after */
async function readMembers(id, search, first, after) {
  return (await read(MEMBERS, { id, search, first, after })).roll?.members ?? onlyPage([]);
}

/** @param {string} id The roll's. @param {string} [search] */
export function allMembers(id, search) {
  return readAll((after) => readMembers(id, search, 100, after));
}

/** Returns a function that reads the roll and its members again. @param {string} id @param {() => Promise<unknown>} refreshRoll */
export function showMembers(id, refreshRoll) {
  const refresh = () => void Promise.all([list.refresh(), perform(refreshRoll)]);

  /** @param {RollUpdateInput} input */
  async function save(input) {
    await send(UPDATE_ROLL, { id, input });
    refresh();
  }

  const editMember = memberDialog(id, save);
  const list = pagedList({
    list: byId("members"),
    search: byId("member-search", HTMLInputElement),
    read: (after, search) => readMembers(id, search, 25, after),
    createRow: recordRows(
      drawMember,
      { label: t("members.proxy"), run: proxyDialog(id, save) },
      { label: t("members.edit"), run: editMember },
      { label: t("members.newPass"), run: (member) => replacePass(member.id, member.name) },
    ),
    everyMs: REFRESH_MS,
  });
  onPress(byId("add-member"), () => editMember());
  return refresh;
}

/** @param {RollMember} member */
function drawMember({ id, name, weight, proxyId }) {
  return [
    line(
      h("strong", {}, linkTo("person", id, name ?? id)),
      proxyId && message("members.proxyIs", { proxy: proxyId }),
    ),
    facts(name && name !== id && id, t("members.weight", { weight: weightText(weight) })),
  ];
}

/**
 * Returns a function that opens the dialog on a member, or on a new one.
 * @param {string} id @param {(input: RollUpdateInput) => Promise<void>} save
 */
function memberDialog(id, save) {
  /** @type {RollMember | undefined} */
  let edited;
  const form = byId("member-form", HTMLFormElement);
  const dialog = onSubmit(form, async ({ userId = "", name = null, weight }, { changed }) => {
    // The server would take a new member with a known id for a change to the one who has it.
    if (
      !edited &&
      (await allMembers(id, userId)).some((each) => keyOf(each.id) === keyOf(userId))
    ) {
      throw new Mistake("userId", t("members.exists"));
    }
    const changes = changed({ name, weight });
    if (changes.weight) {
      const [reading] = readWeights([changes.weight]);
      if ("fault" in reading)
        throw new Mistake(
          "weight",
          t(reading.fault === "ambiguous" ? "members.ambiguous" : `sheet.${reading.fault}`, {
            value: changes.weight,
          }),
        );
      changes.weight = reading.weight;
    }
    await save({ put: [{ userId: edited?.id ?? userId, ...changes }] });
  });
  onPress(byId("remove-member"), async () => {
    if (!edited || !(await agreesTo("members.remove"))) return;
    form.reset();
    await save({ remove: [edited.id] });
  });
  return (/** @type {RollMember | undefined} */ member = undefined) => {
    edited = member;
    setText("member-title", member ? t("members.editTitle") : t("members.add"));
    byId("member-id", HTMLInputElement).readOnly = Boolean(member);
    showOnly({ "remove-member": member });
    const weight = String(Number(member?.weight ?? 1));
    dialog.open({ userId: member?.id, name: member?.name, weight }, member?.id);
  };
}

/** @param {string} id @param {(input: RollUpdateInput) => Promise<void>} save @returns {(member: RollMember) => void} */
function proxyDialog(id, save) {
  let userId = "";
  const field = byId("proxy-field", HTMLInputElement);
  const dialog = onSubmit(
    byId("proxy-form", HTMLFormElement),
    async ({ proxyId: typed, outsider }, { changed }) => {
      if (!("proxyId" in changed({ proxyId: typed }))) return;
      const proxyId = typed ? await findProxy(id, typed, Boolean(outsider)) : null;
      if (proxyId === userId) throw new Mistake("proxyId", t("sheet.ownProxy"));
      await save({ put: [{ userId, proxyId }] });
    },
  );

  async function suggest() {
    const typed = field.value.trim();
    const { nodes } = typed ? await readMembers(id, typed, 10, null) : onlyPage([]);
    if (typed !== field.value.trim()) return;
    const others = nodes.filter((member) => member.id !== userId);
    byId("proxy-choices").replaceChildren(
      ...others.map((member) => new Option(member.name ?? "", member.id)),
    );
  }
  let timer = 0;
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => perform(suggest), TYPING_PAUSE_MS);
  });

  return (member) => {
    userId = member.id;
    setText("proxy-subject", member.name ?? member.id);
    dialog.open({ proxyId: member.proxyId }, userId);
  };
}

/**
 * Returns the id of the member with this id or name. A typing mistake must not pass for the id of
 * someone who is no member, so the clerk has to say that it is one.
 * @param {string} id @param {string} typed @param {boolean} isOutsider
 */
async function findProxy(id, typed, isOutsider) {
  const found = await allMembers(id, typed);
  const sameId = found.find((member) => keyOf(member.id) === keyOf(typed));
  if (sameId || isOutsider) return sameId?.id ?? typed;
  const named = found.filter(({ name }) => name?.toLowerCase() === typed.toLowerCase());
  if (named.length === 1) return named[0].id;
  throw new Mistake(
    "proxyId",
    named.length > 1 ? t("sheet.whichProxy", { value: typed }) : t("members.noSuchProxy"),
  );
}
