// The Users tab: a form that opens any user's page, the bans in force, and the voids by voter.
import { onPress } from "../lib/action.js";
import { byId, showOnly } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { isStaff } from "../parts/account.js";
import { banDialog, banList } from "./ban.js";
import { offerDownloads } from "./downloads.js";
import { pastVoids } from "./past-voids.js";
import { addressOf } from "./records.js";
import { staff } from "./staff.js";
import { voidDialog } from "./void.js";
import { EVERYWHERE } from "./vote-filter.js";

export function showUsers() {
  showOnly({ "users-view": true });
  onSubmit(byId("person-form", HTMLFormElement), async ({ userId = "" }) => {
    location.assign(addressOf("person", userId));
  });

  const openBan = banDialog(banList(byId("bans")).refresh);
  onPress(byId("ban-users"), () => openBan([]));

  const afterChange = () => void voids.refresh();
  const voids = pastVoids(byId("voter-voids"), EVERYWHERE, () => [], afterChange);
  const openVoid = voidDialog(EVERYWHERE, afterChange);
  onPress(byId("void-voters"), () => openVoid({}));
  if (isStaff(staff)) offerDownloads(["bans"]);
}
