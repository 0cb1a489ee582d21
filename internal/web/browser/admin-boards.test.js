import assert from "node:assert/strict";
import { test } from "node:test";
import { readItems } from "../assets/admin/sheet-items.js";
import { createBoard, logOf, openConsole, problemIs, settingIs } from "./admin.js";
import { button, openHall, PHONE, shows } from "./hall.js";

test("a sheet of items is read by its header, or else by the order of its columns", () => {
  const read = (/** @type {string} */ text) => JSON.parse(JSON.stringify(readItems(text).items));
  const faultsOf = (/** @type {string} */ text) =>
    readItems(text).faults.map(({ line, key }) => `${line} ${key}`);
  assert.deepEqual(read(" a \tOne, two\r\n\r\n"), [{ key: "a", title: "One, two" }]);
  assert.deepEqual(read('ID,Tags,TITLE,Slug,URL\n7,"go|web",One,one,'), [
    { key: "one", title: "One", link: "", groups: ["go", "web"] },
  ]);
  assert.deepEqual(faultsOf("title,url\nOne,example.com"), ["1 items.badHeader"]);
  assert.deepEqual(faultsOf("a,One\nb,\na,Again\nc,Two, three\n1.2E+15,Four"), [
    "2 items.incomplete",
    "3 items.repeat",
    "4 sheet.wide",
    "5 sheet.rounded",
  ]);
});

test("an admin creates a board, fills it, copies its snippet, edits and removes it", async (t) => {
  const hall = await openHall(t);
  await hall.article("On main");
  const { page, dialog } = await openConsole(hall, "view=boards");
  await button(page, "New board").click();
  await dialog.getByLabel("Title").fill("Blog");
  await dialog.getByLabel("Who may vote").selectOption("ANYONE");
  await dialog.getByLabel("Time limit for votes").fill("30");
  await button(dialog, "Create board").click();
  await settingIs(page.locator("#board-settings"), "Time limit for votes", "30 days");
  const id = new URL(page.url()).searchParams.get("board");

  const rows = Array.from({ length: 1001 }, (_, i) => `post-${i}\tPost ${i}\texample.com/${i}`);
  await button(page, "Add from a spreadsheet").click();
  const sheet = dialog.getByRole("textbox");
  await sheet.fill([...rows, "last\tLast\tftp://example.com"].join("\n"));
  await button(dialog, "Save").click();
  await problemIs(sheet, "Line 1002, Link: Enter a link that begins with http:// or https://.");
  await sheet.fill([...rows, "last\tLast\t"].join("\n"));
  await button(dialog, "Save").click();
  await shows(page.locator("#toast"), "Saved 1,002 items.");

  await button(page, "Add an item").click();
  await dialog.getByLabel("Key").fill("post-12");
  await dialog.getByLabel("Title").fill("Why we moved");
  await button(dialog, "Save").click();
  await button(page, /^Copy: A vote button/).click();
  await page.getByLabel("Search", { exact: true }).press("ControlOrMeta+v");
  assert.equal(
    await page.getByLabel("Search", { exact: true }).inputValue(),
    `<ovation-vote board="${id}" key="post-12"></ovation-vote>`,
  );
  await page.getByLabel("Search", { exact: true }).fill("moved");
  await shows(page.locator("#articles :is(.headline, code)"), "Why we moved", "post-12");
  await page.locator("#articles").getByText("https://example.com/12").waitFor();

  await button(page, "Edit board").click();
  await dialog.getByLabel("Time limit for votes").fill("");
  await button(dialog, "Save").click();
  await settingIs(page.locator("#board-settings"), "Time limit for votes", "None");
  assert.deepEqual((await logOf(hall)).at(-1), ["boardUpdate", { votingWindowSeconds: null }]);
  await button(page, "Remove board").click();
  await button(dialog, "Remove board").click();
  await shows(page.locator("#toast"), "It has been removed.");
  await page.goto("/admin?view=audit");
  await shows(
    page.locator("#audit li:nth-child(-n+3) .sentence"),
    "producer removed the board “Blog”.",
    "producer edited the board “Blog”.",
    "producer saved items on the board “Blog”.",
  );
});

test("a moderator works through a board's queue on a phone", async (t) => {
  const hall = await openHall(t);
  const board = await createBoard(hall, { title: "Ideas", reviewFirst: true });
  const moderator = hall.site.token("mod", "--role", "moderator");
  const { page } = await openConsole(hall, `board=${board}`, PHONE, moderator);
  await shows(page.locator("#queue-title"), "Waiting for review (0)");
  const ann = hall.site.token("ann");
  await hall.article("Dark mode", { board, body: "At night" }, ann);
  await hall.article("Pills", { board }, ann);
  await shows(page.locator("#queue :is(.headline, .body)"), "Dark mode", "At night", "Pills");

  await button(page.locator("#queue li").last(), "Remove").tap();
  await shows(page.locator("#queue .headline"), "Dark mode");
  await button(page, "Undo").tap();
  await shows(page.locator("#queue .headline"), "Dark mode", "Pills");
  await button(page.locator("#queue li").last(), "Remove").tap();
  await shows(page.locator("#queue .headline"), "Dark mode");
  await button(page, "Approve").tap();
  await button(page, "Mark done").tap();
  await shows(page.locator("#articles :is(.badge, button)"), "DONE", "Reopen", "Remove");

  await page.getByRole("link", { name: "ann" }).tap();
  await shows(page.locator("#posts .headline"), "Dark mode");
  await page.getByRole("link", { name: "Ideas" }).tap();
  await page.getByRole("link", { name: "Removed articles" }).tap();
  await shows(page.locator("#removed .headline"), "Pills");
  const { page: audit } = await openConsole(hall, "view=audit");
  await shows(
    audit.locator("#audit li:nth-child(-n+2) .sentence"),
    "mod marked the article “Dark mode” as done.",
    "mod opened the article “Dark mode”.",
  );
});
