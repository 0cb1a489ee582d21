// The name, the logo and the colour that every page shows.
/** @import { ManagedSite } from "#graphql" */
/** @import { SiteInput } from "#schema" */
/** @import { Control } from "./field-table.js" */
import { byId, h, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { labelled, line } from "./controls.js";
import { offerEdit } from "./field-forms.js";
import { showSettings } from "./settings.js";
import { read, send } from "./staff.js";

const FULL_COLOUR = /^#?([\da-f]{6})$/i;
const SITE = gql(
  "{ site { ...ManagedSite } }",
  gql("fragment ManagedSite on Site { name logoUrl accent }"),
);
const UPDATE = gql(
  "mutation($input: SiteInput!) { siteUpdate(input: $input) { userErrors { code message field } } }",
);

/** A picker alone could not be left blank, nor take a code from a style guide. @type {Control} */
const colour = {
  draw(field) {
    const plain = { autocapitalize: "none", spellcheck: "false", placeholder: "#0a7d4f" };
    const code = h("input", { name: field.name, ...plain });
    const picker = h("input", { type: "color", "aria-label": t("site.pick") });
    picker.addEventListener("input", () => {
      code.value = picker.value;
      code.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return {
      element: h("div", { class: "colour-field wide" }, labelled(field, code), picker),
      update() {
        picker.value = `#${code.value.trim().match(FULL_COLOUR)?.[1] ?? "ffffff"}`;
      },
    };
  },
};

/** @satisfies {import("./field-table.js").Table<ManagedSite>} */
const SITE_TABLE = {
  name: { control: line, required: true },
  logoUrl: {
    control: line,
    hint: t("site.logoHint"),
    attributes: { inputmode: "url", autocapitalize: "none", placeholder: "https://" },
  },
  accent: { control: colour, hint: t("site.accentHint") },
};

export async function showSite() {
  const { site } = await read(SITE, {});
  const setup = { form: byId("edit-site-form", HTMLFormElement), table: SITE_TABLE };
  const showEdit = offerEdit("edit-site", "site", setup, async (/** @type {SiteInput} */ input) => {
    if (Object.keys(input).length === 0) return;
    await send(UPDATE, { input });
    // The server writes them into each page, this one too.
    location.reload();
  });
  showEdit(site);
  showSettings("site-settings", site, SITE_TABLE);
  showOnly({ "site-view": true });
}
