// A void takes what the admin was shown, and the page follows the voids of others.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { annLee, logOf, openConsole, unfoldVoters, voidVotes } from "./admin.js";
import { button, openHall, shows } from "./hall.js";

for (const [name, offsetMs] of /** @type {const} */ ([
  ["ahead", 900],
  ["behind", -900],
])) {
  test(`a void during a flood takes what its preview counted, with a clock that is ${name}`, async (t) => {
    const hall = await openHall(t);
    const poll = await hall.poll();
    await hall.cast(poll, [0], "203.0.113.9");
    const page = await hall.device();
    // With no Date header to go by, the page cannot correct its clock.
    await page.addInitScript((offset) => {
      const [now, get] = [Date.now, Headers.prototype.get];
      Date.now = () => now() + offset;
      Headers.prototype.get = function (name) {
        return name === "Date" ? null : get.call(this, name);
      };
    }, offsetMs);
    await page.goto(`/admin?poll=${poll.id}#token=${hall.admin}`);
    const dialog = page.getByRole("dialog");
    await button(page, "Void 203.0.113.0/24").hover();

    let [flooding, cast] = [true, 1];
    const flood = (async () => {
      for (; flooding; cast++) await hall.cast(poll, [0], "203.0.113.9");
    })();
    let [castBefore, counted] = [0, 0];
    try {
      await eventually(async () => cast > 5, true);
      castBefore = cast;
      await button(page, "Void 203.0.113.0/24").click();
      await dialog.getByLabel("Reason").fill("A script");
      const submit = button(dialog, /^Void [\d,]+ ballots?$/);
      counted = Number((await submit.innerText()).replace(/\D/g, ""));
      await submit.click();
      await shows(page.locator("#toast"), `Voided ${counted.toLocaleString("en")} ballots.`);
    } finally {
      flooding = false;
      await flood;
    }
    assert(counted >= castBefore, `${counted} of the ${castBefore} before the press`);
    assert.deepEqual(await hall.counts(poll), [cast - counted, 0, 0]);
  });
}

test("a source's Void takes what its row says, whatever was searched or typed before", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.cast(poll, [0, 0], "203.0.113.9");
  await hall.cast(poll, [1], "203.0.113.10");
  await hall.cast(poll, [2], "198.51.100.7");
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  const [filter, sources] = [page.locator("#votes-filter"), page.locator("#sources tr")];

  await button(page, "Void 203.0.113.0/24").click();
  await dialog.getByLabel("Reason").fill("A script");
  await dialog.getByLabel("Network").fill("");
  await button(dialog, "Void 4 ballots").waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Void 203.0.113.0/24").click();
  await shows(dialog.locator("#void-preview"), "This will void 3 ballots.");
  assert.equal(await dialog.getByLabel("Reason").inputValue(), "A script");
  await button(dialog, "Cancel").click();

  await filter.getByLabel("Network").fill("203.0.0.0/16");
  await page.keyboard.press("Enter");
  await shows(sources, "203.0.113.0/24 3 3 Void…");
  await filter.getByLabel("Network").fill("203.0.113.9");
  await page.keyboard.press("Enter");
  await shows(sources, "203.0.113.9 2 2 Void…");
  await button(page, "Void 203.0.113.9").click();
  await dialog.getByLabel("Reason").fill("A script");
  await button(dialog, "Void 2 ballots").click();
  await eventually(() => hall.counts(poll), [0, 1, 1]);

  await filter.getByLabel("Status").selectOption("VOIDED");
  await shows(sources, "203.0.113.9 2 2");
});

test("Who voted is folded until it is asked for, and follows another admin's void", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const choice = `optionIds: ["${poll.options[1].id}"]`;
  await hall.change("pollVote", poll.id, choice, hall.site.token("carol"));
  const { page } = await openConsole(hall, `poll=${poll.id}`);
  await page.locator("#votes > li").waitFor({ state: "attached" });
  assert.doesNotMatch(await page.locator("main").innerText(), /carol/);

  await unfoldVoters(page);
  const row = page.locator("#votes :is(strong, a, .badge)");
  await shows(row, "Coffee", "carol");
  await hall.changeVote("votesVoid", { pollId: poll.id });
  await shows(row, "Coffee", "VOIDED", "carol");
  await hall.changeVote("votesRestore", { pollId: poll.id });
  await shows(row, "Coffee", "carol");
});

test("the log says in words that a list was removed, and which void was undone", async (t) => {
  const hall = await openHall(t, { OVATION_JWT_NAME_CLAIM: "name" });
  const poll = await hall.poll({ allowGuests: false, voterIds: ["ann"] });
  await hall.change("pollUpdate", poll.id, "input: {voterIds: null, allowGuests: true}");
  await hall.cast(poll, [0, 1]);
  const [first, second] = poll.options.map(({ id }) => ({ pollId: poll.id, optionId: id }));
  await voidVotes(hall, first, "Bots", annLee(hall));
  await voidVotes(hall, second, "Rigged");
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await button(page.locator("#voids > li", { hasText: "Bots" }), "Undo…").click();
  await dialog.getByLabel("Reason").fill("A class");
  await button(dialog, "Restore 1 ballot").click();
  await eventually(async () => (await logOf(hall)).at(-1)?.[0], "votesRestore");

  await page.getByRole("link", { name: "History" }).click();
  const entries = page.locator("#audit > li");
  await entries
    .first()
    .getByText(/^That void was made by Ann Lee \(ann\) on .+, for the reason “Bots”\.$/)
    .waitFor();
  await shows(
    entries.filter({ hasText: "edited the poll" }).locator(".in-words, dl"),
    "The list of voters was removed, so it no longer limits who may vote.",
    "Guests may vote Yes",
  );
});
