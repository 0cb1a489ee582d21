import assert from "node:assert/strict";
import { test } from "node:test";
import { useByKeyboard } from "./access.js";
import { openConsole, problemIs } from "./admin.js";
import { button, countRequests, openHall, shows, stopClock } from "./hall.js";

test("a show is created, put in order by keyboard, and removed, and the log says so", async (t) => {
  const hall = await openHall(t);
  for (const question of ["One?", "Two?", "Three?"]) await hall.poll({ question });
  await hall.show([], { title: "Other", code: "TAKEN" });
  const { page, dialog } = await openConsole(hall, "view=shows");
  const order = page.locator("#running-order a");
  await button(page, "New show").click();
  await dialog.getByLabel("Title").fill("Meeting");
  await dialog.getByLabel("Code").fill("taken");
  for (const name of [/^One/, /^Two/, /^Three/]) await button(dialog, name).click();
  await button(dialog, "Create show").click();
  await problemIs(dialog.getByLabel("Code"), "This code is in use, or has been.");
  await dialog.getByLabel("Code").fill("agm");
  await button(dialog, "Create show").click();
  await shows(order, "One?", "Two?", "Three?");
  await shows(page.locator("#show-code"), "AGM");

  await useByKeyboard(button(page, "Edit show"));
  await useByKeyboard(button(dialog, "Move up: Three?"));
  await page.keyboard.press("Enter");
  await useByKeyboard(button(dialog, "Take out: One?"));
  await useByKeyboard(button(dialog, "Save"));
  await shows(order, "Three?", "Two?");

  await button(page.locator("#running-order li").last(), "Present").click();
  await shows(page.locator("#stage-question"), "Two?");
  await button(page, "Clear the stage").click();
  await shows(page.locator("#stage-note"), "Phones and the scoreboard are waiting for a poll.");
  await button(page, "Remove show").click();
  await button(dialog, "Remove show").click();
  await shows(page.locator("#shows a"), "Other");

  await page.goto("/admin?view=audit");
  await shows(
    page.locator("#audit li:nth-child(-n+5) .sentence"),
    "producer removed the show “Meeting”.",
    "producer cleared the stage of the show “Meeting”.",
    "producer presented “Two?” in the show “Meeting”.",
    "producer edited the show “Meeting”.",
    "producer created the show “Meeting”.",
  );
});

test("the longest show runs, and a poll more is refused in plain words", async (t) => {
  const hall = await openHall(t);
  const polls = [];
  for (let i = 0; i < 100; i++) polls.push(await hall.poll({ question: `Act ${i}` }));
  await hall.poll({ question: "Encore?" });
  const { page, dialog } = await openConsole(hall, `show=${(await hall.show(polls)).id}`);
  await button(page, "Present the poll").click();
  await shows(page.locator("#stage-question"), "Act 0");
  await button(page, "Edit show").click();
  await button(dialog, /^Encore/).click();
  await button(dialog, "Save").click();
  await shows(dialog.getByRole("alert"), "A show can have up to 100 polls.");
});

test("a press that was meant to close a poll does not reveal its result", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ resultsVisibility: "HIDDEN" });
  const show = await hall.show([poll]);
  await hall.present(show, poll);
  const { page } = await openConsole(hall, `show=${show.id}`, { withClock: true });
  await button(page, "Close voting").focus();
  const sent = await countRequests(page, "mutation");
  await stopClock(page);
  await hall.change("pollClose", poll.id);
  await shows(page.locator(":focus"), "Reveal the result");
  await page.keyboard.press("Enter");
  assert.equal(await sent(), 0);

  await page.clock.runFor(1000);
  await page.keyboard.press("Enter");
  await shows(page.locator(":focus"), "End the show");
});

test("an observer follows a show with no controls, and no link on its page has a token", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const show = await hall.show([poll, await hall.poll()]);
  await hall.present(show, poll);
  const observer = hall.site.token("olive", "--role", "observer");
  const { page } = await openConsole(hall, `show=${show.id}`, {}, observer);
  await shows(page.locator("#stage-question"), "Which drink?");
  await shows(page.locator("#show-view button"));
  assert(!(await page.content()).includes(observer));

  const [overlay, json, rows, csv] = await page.locator("#feeds a").allInnerTexts();
  const get = (/** @type {string} */ link) =>
    page.evaluate(async (url) => (await fetch(url)).text(), link);
  assert.equal(JSON.parse(await get(json)).question, "Which drink?");
  assert.equal(JSON.parse(await get(rows)).length, 3);
  assert.match(await get(csv), /Coffee/);
  await page.goto(overlay);
  await shows(page.locator(".transparent .label"), "Tea", "Coffee", "Water");
});
