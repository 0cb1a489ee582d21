// The field that takes a show's code, for those who cannot scan it.

import { Refusal, request } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";

const SHOW = gql("query($code: String!) { show(code: $code) { code } }");

export function offerShowCode() {
  onSubmit(byId("show-form", HTMLFormElement), async ({ show: code = "" }) => {
    // Sent once: wrong codes are rate-limited, and repeats would only prolong the wait.
    const { show } = await request(SHOW, { code });
    if (!show) throw new Refusal({ code: "NOT_FOUND", message: "", field: ["show"] });
    location.assign(`/s/${encodeURIComponent(show.code)}`);
  }).open();
}
