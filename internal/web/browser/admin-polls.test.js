import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import {
  cancelForGood,
  logOf,
  openConsole,
  option,
  problemIs,
  settingIs,
  unfoldSettings,
  writePoll,
} from "./admin.js";
import { button, centreOf, intercept, openHall, shows } from "./hall.js";

test("a new poll is previewed, and a pasted picture's URL becomes no option", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "");
  const picture = `${hall.loopback}/assets/logo.svg`;
  await button(page, "New poll").click();
  await dialog.getByLabel("Question", { exact: true }).fill("Best act?");
  await option(dialog, 1).evaluate((field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  }, ` Jugglers \r\n${picture}\r\n\r\nMimes  ${picture}\nChoir\n`);
  await shows(
    dialog.locator(".ballot-preview :is(h3, bdi)"),
    "Best act?",
    "Jugglers",
    "Mimes",
    "Choir",
  );
  assert.equal(await dialog.locator(".ballot-preview img").count(), 2);

  await option(dialog, 4).fill(picture);
  await dialog.getByText("This link will show as text.").waitFor();
  await option(dialog, 4).press("Enter");
  await page.keyboard.type("Mimes");
  await option(dialog, 4).fill("");
  await dialog.getByLabel("Anyone with the link").check();
  await button(dialog, "Create poll").click();
  await problemIs(option(dialog, 5), "This is the same as an earlier option.");
  await button(dialog, "Remove option 5").click();
  await button(dialog, "Move option 3 up").click();
  await button(dialog, "Create poll").click();
  await shows(page.locator(".label"), "Jugglers", "Choir", "Mimes");
  assert.deepEqual((await logOf(hall))[0][1].options, [
    { label: "Jugglers", imageUrl: picture },
    { label: "Choir" },
    { label: "Mimes", imageUrl: picture },
  ]);
});

test("a poll's times are refused beside their field, in the admin's time zone", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "", { timezoneId: "Asia/Shanghai" });
  await button(page, "New poll").click();
  await writePoll(dialog, "When?");
  await unfoldSettings(dialog);
  await dialog.getByLabel("Opens").fill("20990-01-02T09:00");
  await button(dialog, "Create poll").click();
  await problemIs(
    dialog.getByLabel("Opens"),
    "Enter a full date and time, in a year from 1970 to 9999.",
  );
  await dialog.getByLabel("Opens").fill("2099-01-02T09:00");
  await dialog.locator("[name=closesAt]").fill("2099-01-02T08:00");
  await button(dialog, "Create poll").click();
  await problemIs(
    dialog.locator("[name=closesAt]"),
    /^The end \(Jan 2, 2099, 8:00\sAM\) must come after .*9:00\sAM/,
  );
});

test("a half-written poll outlasts a reload", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "");
  await button(page, "New poll").click();
  await writePoll(dialog, "Again?");
  await button(dialog, "Add an option").click();
  await page.keyboard.type("Maybe");
  await page.reload();
  await button(page, "New poll").click();
  await button(dialog, "Create poll").click();
  await shows(page.locator("#question, .label"), "Again?", "Yes", "No", "Maybe");
});

test("a poll that is cancelled while it gets no answer is never created", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "", { withClock: true });
  const mend = await intercept(page, "pollCreate", (route) => route.abort());
  for (const question of ["Cancelled?", "Wanted?"]) {
    await button(page, "New poll").click();
    await writePoll(dialog, question);
    await button(dialog, "Create poll").click();
    await dialog.getByText("Still trying").waitFor();
    if (question === "Cancelled?") await cancelForGood(page, "pollCreate");
  }
  mend();
  await shows(page.locator("#question"), "Wanted?");
  assert.deepEqual(
    (await logOf(hall)).map(([, input]) => input.question),
    ["Wanted?"],
  );
});

test("an edit sends only what was changed, and another admin's save wipes nothing", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ closesAt: "2099-01-01T00:00:30Z" });
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  const imageUrl = `${hall.loopback}/assets/logo.svg`;
  await button(page, "Edit poll").click();
  await dialog.getByLabel("Voters see the results").selectOption("HIDDEN");
  await option(dialog, 2).fill("Cocoa");
  await dialog.getByLabel("Picture of option 2").fill(imageUrl);
  await button(dialog, "Remove option 3").click();

  await hall.change("pollUpdate", poll.id, `input: {question: "Theirs?", listed: true}`);
  await eventually(() => dialog.getByLabel("Question", { exact: true }).inputValue(), "Theirs?");
  await button(dialog, "Save").click();
  await shows(page.locator(".label"), "Tea", "Cocoa");
  const options = [{ label: "Tea" }, { label: "Cocoa", imageUrl }];
  assert.deepEqual((await logOf(hall)).at(-1), [
    "pollUpdate",
    { options, resultsVisibility: "HIDDEN" },
  ]);

  await button(page, "Edit poll").click();
  await dialog.getByLabel("Question", { exact: true }).fill("Mine?");
  await dialog.locator("[name=closesAt]").fill("");
  await button(dialog, "Save").click();
  await shows(page.locator("#question"), "Mine?");
  assert.deepEqual((await logOf(hall)).at(-1), [
    "pollUpdate",
    { question: "Mine?", closesAt: null },
  ]);
});

test("a ballot that locks the wording during an edit is named as the cause", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await button(page, "Edit poll").click();
  await dialog.getByLabel("Question", { exact: true }).fill("Too late?");
  await hall.cast(poll, [0]);
  await dialog.locator("#wording-locked").waitFor();
  await button(dialog, "Save").click();
  await problemIs(
    dialog.getByRole("textbox", { name: "Question", exact: true }),
    "A ballot has been cast, so the question can no longer change.",
  );
  await button(dialog, "Cancel").click();
  await button(page, "Edit poll").click();
  assert.equal(await dialog.getByLabel("Question", { exact: true }).isEditable(), false);
  await dialog.getByLabel("Signed-in users only").check();
  await button(dialog, "Save").click();
  await settingIs(page.locator("#poll-settings"), "Guests may vote", "No");
});

test("a second press of Open now never closes the poll", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({
    opensAt: "2099-01-01T00:00:00Z",
    closesAt: "2099-01-02T00:00:00Z",
  });
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await button(page, "Close now").click();
  await dialog.getByText("Its schedule will be lost.").waitFor();
  await button(dialog, "Cancel").click();

  await button(page, "Open now").hover();
  const spot = await centreOf(button(page, "Open now"));
  await page.mouse.dblclick(...spot);
  await shows(page.locator("#status"), "LIVE");
  await eventually(() => page.locator(".shield").count(), 0);
  await page.mouse.click(...spot);

  await button(page, "Start countdown").click();
  await page.getByText(/^Closes in [12]:\d\d$/).waitFor();
  await button(page, "Remove deadline").click();
  await settingIs(page.locator("#poll-settings"), "Closes", "None");
  await button(page, "Close now").click();
  await button(page, "Finalize").click();
  await button(dialog, "Finalize").click();
  await shows(page.locator("#status"), "FINAL");
  const actions = (await logOf(hall)).map(([action]) => action).join(" ");
  assert.equal(actions, "pollCreate pollOpen pollUpdate pollUpdate pollClose pollFinalize");
});

test("polls page to the end, can be searched, and keep the reader's place on Back", async (t) => {
  const hall = await openHall(t);
  const oldest = await hall.poll({ question: "Größte Ära?" });
  for (let i = 1; i <= 30; i++) await hall.poll({ question: `Act ${i}` });
  await hall.change("pollClose", oldest.id);
  const { page } = await openConsole(hall, "");
  const links = page.locator("#polls a");
  await page.getByRole("searchbox").fill("GRÖSSTE");
  await shows(links, "Größte Ära?");
  await page.getByRole("searchbox").fill("");
  await eventually(() => links.count(), 25);
  await page.locator("#polls-filter").getByLabel("Status").selectOption("CLOSED");
  await shows(links, "Größte Ära?");
  await page.locator("#polls-filter").getByLabel("Status").selectOption("");

  await page.getByRole("searchbox").fill("act");
  await button(page, "Show more").click();
  await eventually(() => links.count(), 30);
  await links.last().scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await links.last().click();
  await shows(page.locator("#question"), "Act 1");
  await page.goBack();
  await eventually(() => page.evaluate(() => scrollY), top);
  assert.deepEqual(
    [await links.count(), await page.getByRole("searchbox").inputValue()],
    [30, "act"],
  );
});

test("the chart keeps the gaps between ballots", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.cast(poll, [0]);
  const page = await hall.device();
  // A server stamps ballots with its own time, so only the reply can hold one from later.
  await intercept(page, "timeline", async (route) => {
    const { query, variables } = route.request().postDataJSON();
    const data = await hall.api(query, variables);
    const start = new Date(Date.parse(data.poll.timeline[0].start) + 3000 * variables.seconds);
    data.poll.timeline.push({ start, votes: [0, 4, 1] });
    await route.fulfill({ json: { data } });
  });
  await page.goto(`/admin?poll=${poll.id}#token=${hall.admin}`);
  await page.getByText(/^Peak: 5 votes/).waitFor();
  const titles = await page
    .locator("#chart div")
    .evaluateAll((all) => all.map((one) => one.getAttribute("title") ?? ""));
  const totals = titles.slice(0, 5).map((title) => title.split(": ")[1]);
  assert.deepEqual(totals, ["1 vote", "0 votes", "0 votes", "5 votes", "0 votes"]);
});
