import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { openConsole, writePoll } from "./admin.js";
import { button, openHall, PHONE, PROJECTOR, press, scanQRCode, shows } from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";
const JURY = "The jury's prize?";

test("an evening of twelve polls runs on one QR code, through a restart of the server", async (t) => {
  const hall = await openHall(t);
  const questions = Array.from({ length: 11 }, (_, i) => `Act ${i + 1}?`);
  const options = [{ label: "Yes" }, { label: "No" }];
  const drafts = [];
  for (const question of questions)
    drafts.push(await hall.poll({ question, options, draft: true }));

  // The day before, the producer gathers the drafts and writes one more, for the jury alone.
  const { page: desk, dialog } = await openConsole(hall, "view=shows");
  await button(desk, "New show").click();
  await dialog.getByLabel("Title").fill("Spring gala");
  for (const question of questions) await dialog.getByText(question, { exact: true }).click();
  await button(dialog, "Create show").click();
  await button(desk, "Add a new poll").click();
  await writePoll(dialog, JURY);
  await dialog.getByLabel("Only the users on a list").check();
  await dialog.getByLabel("User ids").fill("judy\r\njules\r\n");
  await dialog.getByText("More settings").click();
  await dialog.getByLabel("Voters see the results").selectOption("HIDDEN");
  await button(dialog, "Create poll").click();
  await shows(desk.locator("#running-order a"), ...questions, JURY);

  const boardPath = await desk.locator("#show-scoreboard").getAttribute("href");
  const board = await hall.open(String(boardPath), PROJECTOR);
  const link = await scanQRCode(board);
  const phone = await hall.open(link, PHONE);
  const juror = await hall.open(`${link}#token=${hall.site.token("judy")}`, PHONE);
  const audience = [board, phone, juror];
  let loads = 0;
  for (const page of [...audience, desk]) page.on("load", () => loads++);

  /** @param {string} heading */
  async function allSee(heading) {
    for (const page of audience) await shows(page.locator("h1"), heading);
  }

  for (const [i, question] of questions.entries()) {
    await button(desk, i === 0 ? "Present the poll" : "Present the next poll").click();
    await button(desk, "Open voting").waitFor();
    await allSee("Spring gala");
    await button(desk, "Open voting").click();
    await allSee(question);
    if (i === 5) {
      await hall.stop();
      for (const page of [...audience, desk]) await page.getByText("Connection lost").waitFor();
    }
    await press(button(phone, "No"));
    if (i === 5) {
      await phone.getByText("Still sending").waitFor();
      await hall.start();
    }
    await shows(phone.locator("#guidance"), THANKS);
    await button(desk, "Close voting").click();
    for (const page of audience) await shows(page.locator("#verdict"), "Winner: No");
  }

  await button(desk, "Present the next poll").click();
  await button(desk, "Open voting").click();
  await allSee(JURY);
  await phone.getByText("This poll is for a list of voters.").waitFor();
  await shows(phone.locator(".option"));
  await press(button(juror, "Yes"));
  await shows(desk.locator("#stage-turnout"), "Turnout: 1 of 2 (50.0%)");
  await button(desk, "Close voting").click();
  await shows(board.locator("#status, #verdict, .votes"), "CLOSED");
  await button(desk, "Reveal the result").click();
  for (const page of audience) await shows(page.locator("#verdict"), "Winner: Yes");
  assert.equal(await scanQRCode(board), link);
  await button(desk, "End the show").click();
  await allSee("Spring gala");
  await shows(desk.locator("#step"), "The show has ended");
  assert.equal(loads, 0);

  const download = desk.waitForEvent("download");
  await button(desk, "Download Results as CSV").click();
  const file = await text(await (await download).createReadStream());
  for (const question of [...questions, JURY]) {
    assert.equal(file.split(question).length - 1, options.length, question);
  }
  for (const poll of drafts) assert.deepEqual(await hall.counts(poll), [0, 1]);
});
