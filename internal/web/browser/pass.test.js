import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { button, openHall, PHONE, PROJECTOR, shows } from "./hall.js";
import { passFor, typeCode } from "./meeting.js";

const WRONG =
  "This code is wrong or no longer valid. Check it, or ask the organizer for a new one.";

test("a member types a code on the ballot, in any letter case, spacing and width", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ allowGuests: false });
  const code = await passFor(hall, { userId: "ada", name: "Ada" });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await button(phone, "Sign in with a code").tap();
  await typeCode(phone, `${code}7`);
  await shows(phone.locator("dialog [role=alert]"), WRONG);
  await checkAccess(phone, "the code's dialog");
  const wide = code
    .toLowerCase()
    .replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));
  await typeCode(phone, ` ${[...wide].join(" ")} `);
  await shows(phone.locator(".who"), "Ada");
  await button(phone, "Tea").tap();
  await shows(phone.locator("#guidance"), "Your ballot is in. Thank you!");
  assert.equal(new URL(phone.url()).hash, "");
});

test("a slip's link signs in, and one that has been replaced is explained", async (t) => {
  const hall = await openHall(t);
  const lost = await passFor(hall, { userId: "ada" });
  const finder = await hall.open(`/#pass=${lost}`, PHONE);
  await shows(finder.locator(".who"), "ada");
  assert.equal(new URL(finder.url()).hash, "");
  const code = await passFor(hall, { userId: "ada" });
  const phone = await hall.open(`/#pass=${lost}`, PHONE);
  await shows(phone.locator(".who, #toast"), WRONG);
  await phone.goto(`/#pass=${code}`);
  await shows(phone.locator(".who"), "ada");
});

test("a code opens the console, and a display's code shows hidden counts on a scoreboard", async (t) => {
  const hall = await openHall(t);
  const page = await hall.open("/admin");
  await button(page, "Sign in with a code").click();
  await typeCode(page, await passFor(hall, { userId: "olive", roles: ["OBSERVER"] }));
  await page.getByRole("link", { name: "Polls" }).waitFor();

  const poll = await hall.poll({ resultsVisibility: "HIDDEN" });
  await hall.cast(poll, [0]);
  const code = await passFor(hall, { userId: "wall", roles: ["DISPLAY"] });
  const board = await hall.open(`/polls/${poll.id}/scoreboard#pass=${code}`, PROJECTOR);
  await shows(board.locator(".votes"), "1", "0", "0");
});
