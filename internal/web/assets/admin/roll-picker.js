// The control that chooses a poll's roll. A hidden input holds the roll's id, because the form is filled
// in before the list of rolls has been read.
/** @import { PickedRoll } from "#graphql" */
import { perform } from "../lib/action.js";
import { h } from "../lib/dom.js";
import { Mistake } from "../lib/fields.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { labelled } from "./controls.js";
import { read } from "./staff.js";

const ROLLS = gql(
  `query($after: String) {
    rolls(first: 100, after: $after) { nodes { ...PickedRoll } pageInfo { hasNextPage endCursor } }
  }`,
  gql("fragment PickedRoll on Roll { id name memberCount }"),
);

/** @param {string | null} after @returns {Promise<PickedRoll[]>} */
async function readRolls(after = null) {
  const { nodes, pageInfo } = (await read(ROLLS, { after })).rolls;
  return pageInfo.hasNextPage ? [...nodes, ...(await readRolls(pageInfo.endCursor))] : nodes;
}

/** @type {import("./field-table.js").Control} */
export const rollPicker = {
  draw(field, form) {
    const id = h("input", { name: field.name, hidden: "" });
    const select = h("select", { name: "roll" });
    const none = h(
      "p",
      { hidden: "" },
      h("a", { href: "/admin?view=rolls" }, t("rollPicker.none")),
    );
    const element = h("div", { class: "wide" }, labelled(field, select), id, none);
    let isRead = false;

    async function showRolls() {
      const rolls = await readRolls();
      const options = rolls.map(({ id: value, name, memberCount: count }) =>
        h("option", { value }, t("rollPicker.roll", { name, count })),
      );
      select.replaceChildren(h("option", { value: "" }, t("rollPicker.choose")), ...options);
      select.value = id.value;
      none.hidden = rolls.length > 0;
    }

    select.addEventListener("input", () => {
      id.value = select.value;
    });
    form.addEventListener("reset", () => {
      isRead = false;
    });
    return {
      element,
      update() {
        select.value = id.value;
        if (element.hidden || isRead) return;
        isRead = true;
        perform(showRolls);
      },
    };
  },
  read(fields, name) {
    if (!fields[name]) throw new Mistake("roll", t("invalid.blank"));
    return fields[name];
  },
};
