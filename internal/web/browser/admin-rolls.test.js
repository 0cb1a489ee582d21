// A secretary brings in a roll, keeps it at the door, and hands out passes.
/** @import { Page } from "playwright-core" */
/** @import { Hall } from "./hall.js" */
import assert from "node:assert/strict";
import { test } from "node:test";
import jsQR from "jsqr";
import { eventually } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import { downloadOf, openConsole, problemIs } from "./admin.js";
import { button, intercept, openHall, PHONE, shows } from "./hall.js";

const MEMBERS = [
  { userId: "ann@example.com", name: "Ann Lee", weight: "1.5" },
  { userId: "bob@example.com", name: "Bob <b>Stone</b>", weight: "2" },
];

/** @param {Hall} hall @param {object[]} [members] @returns {Promise<string>} */
async function createRoll(hall, members = MEMBERS) {
  const query = "mutation($input: RollCreateInput!) { rollCreate(input: $input) { roll { id } } }";
  return (await hall.api(query, { input: { name: "Club", members } })).rollCreate.roll.id;
}

/** The members of the only roll, each as a line. @param {Hall} hall */
async function membersOf(hall) {
  const { rolls } = await hall.api(
    "{ rolls(first: 2) { nodes { members { nodes { userId name weight proxyId } } } } }",
  );
  assert.equal(rolls.nodes.length, 1);
  /** @type {Record<string, string>[]} */
  const members = rolls.nodes[0].members.nodes;
  return members.map((it) => [it.userId, it.name, Number(it.weight), it.proxyId].join("|")).sort();
}

/** Returns whom a code signs in, or null. @param {Hall} hall @param {string} code */
async function holderOf(hall, code) {
  const query = "mutation($code: String!) { passSignIn(code: $code) { token } }";
  const { token } = (await hall.api(query, { code })).passSignIn;
  return token && (await hall.api("{ viewer { id roles } }", {}, token)).viewer;
}

/** @param {Hall} hall @param {object} holder @returns {Promise<string>} */
async function createPass(hall, holder) {
  const query =
    "mutation($holder: PassInput!, $key: String!) { passesCreate(holders: [$holder], idempotencyKey: $key) { passes { code } } }";
  return (await hall.api(query, { holder, key: JSON.stringify(holder) })).passesCreate.passes[0]
    .code;
}

/** @param {Page} page @param {string} text */
function rowOf(page, text) {
  return page.locator(".records > li", { has: page.getByRole("link", { name: text }) });
}

/** Has the server run the next such mutation, and loses its reply. @param {Hall} hall @param {Page} page @param {string} name */
async function loseOneReply(hall, page, name) {
  let isLost = false;
  await intercept(page, name, (route) => {
    if (isLost) return route.fallback();
    isLost = true;
    return hall.loseReply(route);
  });
}

test("a pasted sheet is previewed, mended by its lines, and saved once", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=rolls", PHONE);
  await button(page, "New roll").click();
  await dialog.getByLabel("Name of the roll").fill("Club");
  const sheet = dialog.locator("textarea");
  await sheet.fill("Holding no.\tName\tEmail\n1,250\tAnn Lee\tann@example.com\n2\tBob\t");
  await shows(
    dialog.locator("#import-faults li"),
    "Line 3: It has no id. Give it one, or choose another column of ids.",
  );
  await button(dialog, "Save").click();
  await problemIs(sheet, /^Line 3: /);

  await sheet.fill(`${await sheet.inputValue()}bob@example.com`);
  await shows(dialog.locator("#import-summary"), "2 members, with no column of weights");
  await dialog.getByLabel("Weights").selectOption("1. Holding no.");
  await dialog.getByText(/^Line 2: “1,250” could have decimals/).waitFor();
  await dialog.getByLabel("Decimal mark").selectOption(",");
  // The columns that were chosen stay through an edit of the sheet.
  await sheet.fill(`${await sheet.inputValue()}\n`);
  await shows(dialog.locator("#import-summary"), "2 members, with a total weight of 3.25");
  await shows(
    dialog.locator("tbody tr"),
    "2 ann@example.com Ann Lee 1.25",
    "3 bob@example.com Bob 2",
  );
  await checkAccess(page, "the preview");
  await loseOneReply(hall, page, "rollCreate");
  await button(dialog, "Save").click();
  await shows(page.locator("#roll-size"), "2 members, with a total weight of 3.25");
  assert.deepEqual(await membersOf(hall), [
    "ann@example.com|Ann Lee|1.25|",
    "bob@example.com|Bob|2|",
  ]);
  await checkAccess(page, "a roll");
});

test("a file in UTF-16 changes only its own columns, and one that is not text is refused", async (t) => {
  const hall = await openHall(t);
  const id = await createRoll(hall, [{ ...MEMBERS[0], proxyId: "lawyer" }, MEMBERS[1]]);
  const { page, dialog } = await openConsole(hall, `roll=${id}`);
  await button(page, "Add from a spreadsheet").click();
  /** @param {Buffer} buffer */
  const upload = (buffer) =>
    dialog.getByLabel("CSV file").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer });
  await upload(Buffer.from("PK\x03\x04\0\0"));
  await dialog.getByText("This is not a CSV file.").waitFor();
  await upload(Buffer.from("Email;Name\nzoe@example.com;Zoë", "latin1"));
  await dialog.getByText("Line 2: Some letters cannot be read.").waitFor();
  await upload(
    Buffer.from("\ufeff邮箱\t姓名\r\nann@example.com\t李安\r\nzoe@example.com\tZoë\r\n", "utf16le"),
  );
  await dialog.getByRole("cell", { name: "李安" }).waitFor();
  await button(dialog, "Save").click();
  await shows(page.locator("#roll-size"), "3 members, with a total weight of 4.5");
  assert.deepEqual(await membersOf(hall), [
    "ann@example.com|李安|1.5|lawyer",
    "bob@example.com|Bob <b>Stone</b>|2|",
    "zoe@example.com|Zoë|1|",
  ]);
});

test("a roll of 10,000 that is too large for one request is saved, and gets its passes", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=rolls");
  await button(page, "New roll").click();
  const rows = Array.from(
    { length: 10_000 },
    (_, i) => `member${i}@example.com,${"名".repeat(25)},2`,
  );
  await dialog.getByLabel("CSV file").setInputFiles({
    name: "Large.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(rows.join("\n")),
  });
  await dialog.getByText("And 9,950 more.").waitFor();
  await button(dialog, "Save").click();
  await shows(
    page.locator("#roll-title, #roll-size"),
    "Large",
    "10,000 members, with a total weight of 20,000",
  );
  await button(page, "Make passes").click();
  await button(dialog, "Make 10,000 passes").click();
  const lines = (await downloadOf(button(dialog, "Download for a mail merge")))
    .trim()
    .split("\r\n");
  assert.equal(new Set(lines.map((line) => line.split(",")[2])).size, 10_001);
  const [userId, , code] = lines[10_000].split(",");
  assert.equal((await holderOf(hall, code)).id, userId);
});

test("at the door a clerk notes proxies and changes members, without undoing another's work", async (t) => {
  const hall = await openHall(t);
  const id = await createRoll(hall);
  const { page, dialog } = await openConsole(hall, `roll=${id}`);
  await page.getByLabel("Search by name or id").first().fill("stone");
  await shows(page.locator("#members strong"), "Bob <b>Stone</b>");
  await button(rowOf(page, "Bob"), "Proxy…").click();
  const proxy = dialog.locator("[name=proxyId]");
  await proxy.fill("Ann Le");
  await dialog.locator('option[value="ann@example.com"]').waitFor({ state: "attached" });
  await button(dialog, "Save").click();
  await problemIs(proxy, /^No member has this name or id/);
  await proxy.fill("ann lee");
  await button(dialog, "Save").click();
  await rowOf(page, "Bob").getByText("Proxy: ann@example.com").waitFor();

  await button(rowOf(page, "Bob"), "Edit").click();
  await hall.change(
    "rollUpdate",
    id,
    'input: {put: [{userId: "bob@example.com", name: "Robert Stone"}]}',
  );
  await dialog.getByLabel("Weight").fill("2,5");
  await button(dialog, "Save").click();
  await button(page, "Add a member").click();
  const userId = dialog.locator("[name=userId]");
  await userId.fill("ann@example.com");
  await button(dialog, "Save").click();
  await problemIs(userId, "A member has this id already.");
  await userId.fill("cy");
  await button(dialog, "Save").click();
  await eventually(
    () => membersOf(hall),
    ["ann@example.com|Ann Lee|1.5|", "bob@example.com|Robert Stone|2.5|ann@example.com", "cy||1|"],
  );

  await button(rowOf(page, "Robert"), "Edit").click();
  await button(dialog, "Strike off").click();
  await button(page.locator("#confirm-form"), "Strike off").click();
  await shows(page.locator("#roll-size"), "2 members, with a total weight of 2.5");
  await hall.poll({ rollId: id, allowGuests: false });
  await button(page, "Remove roll").click();
  await button(dialog, "Remove roll").click();
  await dialog.getByText("A poll that has not closed uses this roll.").waitFor();

  await page.goto(`/admin?history=${id}`);
  await page.getByText("producer created the roll “Club”.").waitFor();
  await page.getByText("bob@example.com (Proxy: ann@example.com)").waitFor();
});

test("a roll's passes leave those that exist alone, and come as a file and as slips", async (t) => {
  const hall = await openHall(t);
  const id = await createRoll(hall, [...MEMBERS, { userId: "cy", proxyId: "lawyer" }]);
  const anns = await createPass(hall, { userId: "ann@example.com", roles: ["ADMIN"] });
  const { page, dialog } = await openConsole(hall, `roll=${id}`);
  await loseOneReply(hall, page, "passesCreate");
  await button(page, "Make passes").click();
  await button(dialog, "Make 3 passes").click();
  await dialog.getByText("3 passes are ready").waitFor();
  for (const _ of [1, 2, 3]) await page.keyboard.press("Escape");
  await button(dialog, "Done").click();
  await button(page.locator("#confirm-form"), "Cancel").click();
  await dialog.getByLabel("Page that the links open").fill("https://vote.example.com/s/AGM");
  await checkAccess(page, "new passes");

  const file = await downloadOf(button(dialog, "Download for a mail merge"));
  const [header, ...rows] = file
    .trimEnd()
    .split("\r\n")
    .map((line) => line.split(","));
  assert.deepEqual(header, ["\ufeffuser_id", "name", "code", "link"]);
  assert.deepEqual(rows.map(([userId]) => userId).sort(), ["bob@example.com", "cy", "lawyer"]);
  for (const [userId, , code] of rows)
    assert.deepEqual(await holderOf(hall, code), { id: userId, roles: [] });
  assert.deepEqual(await holderOf(hall, anns), { id: "ann@example.com", roles: ["ADMIN"] });

  await page.evaluate(() => Object.assign(window, { print() {} }));
  await button(dialog, "Print slips").click();
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator(".slip:visible").count(), 3);
  assert.equal(await page.locator("button:visible").count(), 0);
  const pixels = await page
    .locator("#slips svg")
    .first()
    .evaluate((svg) => {
      const [size, scale] = [Number(svg.getAttribute("viewBox")?.split(" ")[2]), 4];
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(size * scale, size * scale).getContext("2d")
      );
      context.scale(scale, scale);
      context.fillStyle = "#fff";
      context.fillRect(0, 0, size, size);
      context.fillStyle = "#000";
      context.fill(new Path2D(svg.querySelector("path")?.getAttribute("d") ?? ""));
      return [...context.getImageData(0, 0, size * scale, size * scale).data];
    });
  const side = Math.sqrt(pixels.length / 4);
  const link = `https://vote.example.com/s/AGM#pass=${rows[0][2]}`;
  assert.deepEqual(
    [jsQR(Uint8ClampedArray.from(pixels), side, side)?.data, rows[0][3]],
    [link, link],
  );
  await page.emulateMedia({ media: "screen" });
  await button(dialog, "Done").click();
  await eventually(() => dialog.count(), 0);
  assert(!(await page.content()).includes(rows[0][2]));
});

test("an admin who is on the roll stays one when everyone gets a pass, or a new one", async (t) => {
  const hall = await openHall(t);
  const id = await createRoll(hall, [{ userId: "producer" }, { userId: "clerk" }]);
  await createPass(hall, { userId: "clerk", roles: ["ADMIN"] });
  const { page, dialog } = await openConsole(hall, `roll=${id}`);
  const codeShown = async () => {
    const code = await dialog.locator(".slip code").innerText();
    await button(dialog, "Done").click();
    return code;
  };
  await button(page, "Make passes").click();
  await dialog.getByText("Your own pass will also open this console").waitFor();
  await button(dialog, "Make 1 pass").click();
  const own = await codeShown();
  await button(page, "Make passes").click();
  await dialog.getByLabel("Also replace").check();
  await button(dialog, "Make 1 pass").click();
  assert.deepEqual(await holderOf(hall, await codeShown()), { id: "clerk", roles: ["ADMIN"] });
  assert.deepEqual(await holderOf(hall, own), { id: "producer", roles: ["ADMIN"] });
});

test("a lost pass is replaced in two presses and keeps its role, and a pass is ended", async (t) => {
  const hall = await openHall(t);
  const lost = await createPass(hall, { userId: "maria", name: "Maria", roles: ["MODERATOR"] });
  const { page, dialog } = await openConsole(hall, "view=passes", PHONE);
  await button(rowOf(page, "Maria"), "Replace…").click();
  await button(dialog, "Make pass").click();
  const code = await dialog.locator(".slip code").innerText();
  await checkAccess(page, "a new pass");
  assert.deepEqual(await holderOf(hall, code), { id: "maria", roles: ["MODERATOR"] });
  assert.equal(await holderOf(hall, lost), null);
  await button(dialog, "Done").click();
  await checkAccess(page, "the passes");
  await button(rowOf(page, "Maria"), "End…").click();
  await button(dialog, "End pass").click();
  await page.getByText("The pass has ended.").waitFor();
  assert.equal(await holderOf(hall, code), null);
  await page.goto("/admin?history=maria");
  await page.getByText("maria (Moderator)").first().waitFor();
});

test("the staff get passes and a program a token, and an admin cannot lock herself out", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=passes");
  /** @param {Page} on @param {string} userId @param {string} role */
  async function makePass(on, userId, role) {
    await button(on, "New pass").click();
    await on.locator("#new-pass-form [name=userId]").fill(userId);
    await on.locator("[name=role]").selectOption(role);
    await button(on.getByRole("dialog"), "Make pass").click();
  }
  await makePass(page, "shop", "CHECKOUT");
  await dialog.getByText("A token for").waitFor();
  const token = await dialog.locator("#handout-token").innerText();
  assert.deepEqual((await hall.api("{ viewer { roles } }", {}, token)).viewer.roles, ["CHECKOUT"]);
  await button(dialog, "Done").click();

  await makePass(page, "deputy", "ADMIN");
  await dialog.locator(".slip", { hasText: "deputy" }).waitFor();
  const deputy = await hall.open(await dialog.locator("#handout-link").innerText());
  await deputy.getByRole("link", { name: "Passes" }).click();
  await shows(rowOf(deputy, "shop").getByRole("button"), "Replace…", "End…");
  await shows(rowOf(deputy, "deputy").getByRole("button"));
  await makePass(deputy, "deputy", "");
  await problemIs(deputy.locator("#new-pass-form [name=userId]"), /^This is your own pass/);

  const observer = await openConsole(
    hall,
    "view=passes",
    {},
    hall.site.token("olga", "--role", "observer"),
  );
  await rowOf(observer.page, "shop").waitFor();
  await shows(observer.page.locator("#passes-view button"));
});

test("a roll gets its passes after an erasure, and a refusal names its holder", async (t) => {
  const hall = await openHall(t);
  const id = await createRoll(hall, [{ ...MEMBERS[0], proxyId: "law@example.com" }, MEMBERS[1]]);
  // One call would be refused for naming both spellings.
  await hall.change("rollUpdate", id, 'input: {put: [{userId: "cy", proxyId: "LAW@example.com"}]}');
  await hall.api('mutation { userErase(userId: "bob@example.com") { userId } }');
  const { page, dialog } = await openConsole(hall, `roll=${id}`);
  await button(page, "Make passes").click();
  await button(dialog, /^Make \d passes/).click();
  await dialog.getByText(/^LAW@example.com: .* differ only in letter case/).waitFor();
  await button(dialog, "Cancel").click();
  await hall.change("rollUpdate", id, 'input: {put: [{userId: "cy", proxyId: null}]}');
  await button(page, "Make passes").click();
  await button(dialog, "Make 3 passes").click();
  await dialog.getByText("3 passes are ready").waitFor();
});
