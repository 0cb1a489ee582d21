import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { downloadOf, openConsole, option, question, settingIs } from "./admin.js";
import { button, openHall, PHONE, PROJECTOR, press, scanQRCode, shows } from "./hall.js";
import { typeCode } from "./meeting.js";

const MEMBERS = 400;
// Ann and Bob vote by phone, and Ann for Cy too. The others who attend vote through the API.
const OTHERS_PRESENT = 200;
const ALL_IN = "All the ballots are in. Thank you!";
const THANKS = "Your ballot is in. Thank you!";

test("a secretary runs an annual meeting from a spreadsheet to the minutes, through a restart", async (t) => {
  const hall = await openHall(t);
  const { page: desk, dialog } = await openConsole(hall, "view=rolls");

  const others = Array.from({ length: MEMBERS - 3 }, (_, i) => `Member ${i};1;m${i}@example.com`);
  const named = [
    "Ann Lee;2,5;ann@example.com",
    "Bob Stone;1;bob@example.com",
    "Cy Wu;10;cy@example.com",
  ];
  await button(desk, "New roll").click();
  await dialog.getByLabel("Name of the roll").fill("Club");
  await dialog.locator("textarea").fill(["Name;Shares;Email", ...named, ...others].join("\r\n"));
  await button(dialog, "Save").click();
  await shows(desk.locator("#roll-size"), "400 members, with a total weight of 410.5");
  const rollPage = desk.url();
  await button(desk, "Make passes").click();
  await button(dialog, "Make 400 passes").click();
  const mailMerge = await downloadOf(button(dialog, "Download for a mail merge"));
  const rows = mailMerge
    .trim()
    .split("\r\n")
    .map((line) => line.split(","));
  const codes = new Map(rows.map(([userId, , code]) => [userId.split("@")[0], code]));
  await button(dialog, "Done").click();

  await button(desk, "More…").click();
  await desk.getByRole("link", { name: "Shows" }).click();
  await button(desk, "New show").click();
  await dialog.getByLabel("Title").fill("Annual meeting");
  await button(dialog, "Create show").click();
  /** @param {string} kind @param {string} text @param {() => Promise<unknown>} setRules */
  async function addPoll(kind, text, setRules) {
    await button(desk, "Add a new poll").click();
    await dialog.getByLabel(kind).check();
    await question(dialog).fill(text);
    await dialog.getByLabel("The members on a roll").check();
    await dialog.locator("[name=roll]").selectOption({ index: 1 });
    await setRules();
    await button(dialog, "Create poll").click();
    await desk.locator("#running-order").getByText(text).waitFor();
  }
  const quorum = () => dialog.locator("[name=quorum]").selectOption("More than half");
  await addPoll("A motion", "Approve the accounts?", quorum);
  await addPoll("A motion", "Change the rules?", async () => {
    await quorum();
    await dialog.locator("[name=majority]").selectOption("At least two thirds");
  });
  await addPoll("An election", "The board", async () => {
    await option(dialog, 1).focus();
    await desk.keyboard.type("Ida\nJo\nKit\nLou");
    await dialog.getByLabel("Seats").fill("3");
    await dialog.getByLabel("Secret ballot").check();
    await dialog.getByLabel("Count each member by their weight").uncheck();
  });

  // At the door, Cy's proxy is noted and Bob's lost slip is replaced.
  const door = await desk.context().newPage();
  await door.goto(rollPage);
  /** @param {string} name @param {string} action */
  async function atDoor(name, action) {
    await door.getByLabel("Search by name or id").first().fill(name);
    await shows(door.locator("#members strong"), name);
    await button(door.locator("#members"), action).click();
  }
  await atDoor("Cy Wu", "Proxy…");
  await door.locator("dialog[open] [name=proxyId]").fill("Ann Lee");
  await button(door.getByRole("dialog"), "Save").click();
  await door.getByText("Proxy: ann@example.com").waitFor();
  await atDoor("Bob Stone", "New pass…");
  await button(door.getByRole("dialog"), "Make pass").click();
  codes.set("bob", await door.locator("dialog .slip code").innerText());
  await door.close();

  const board = await hall.open(
    String(await desk.locator("#show-scoreboard").getAttribute("href")),
    PROJECTOR,
  );
  const link = await scanQRCode(board);
  const [ann, bob] = [await hall.open(link, PHONE), await hall.open(link, PHONE)];
  for (const [phone, id, name] of /** @type {const} */ ([
    [ann, "ann", "Ann Lee"],
    [bob, "bob", "Bob Stone"],
  ])) {
    await press(button(phone, "Sign in"));
    await typeCode(phone, String(codes.get(id)).toLowerCase());
    await shows(phone.locator(".who"), name);
  }
  /** @type {string[]} */
  const tokens = [];
  for (let i = 0; i < OTHERS_PRESENT; i++) {
    const signIn = "mutation($code: String!) { passSignIn(code: $code) { token } }";
    tokens.push((await hall.api(signIn, { code: codes.get(`m${i}`) })).passSignIn.token);
  }

  /** @param {string} present The console's button. @param {(member: number) => number[]} choose */
  async function openAndVote(present, choose) {
    await button(desk, present).click();
    await button(desk, "Open voting").click();
    await button(desk, "Close voting").waitFor();
    const [{ current }] = (
      await hall.api("{ shows(first: 1) { nodes { current { id options { id } } } } }")
    ).shows.nodes;
    for (const [i, token] of tokens.entries()) {
      const optionIds = JSON.stringify(choose(i).map((position) => current.options[position].id));
      await hall.change("pollVote", current.id, `optionIds: ${optionIds}`, token);
    }
    for (const phone of [ann, bob])
      await phone.locator("#ballot:not(.moved) .option").first().waitFor();
  }

  // The same ballots carry the first motion and not the second.
  for (const [present, verdict] of [
    ["Present the poll", "Carried"],
    ["Present the next poll", "Failed"],
  ]) {
    await openAndVote(present, (i) => [i < 120 ? 0 : 1]);
    await press(button(ann, "For"));
    await press(button(bob, "Abstain"));
    await shows(ann.locator("#guidance"), ALL_IN);
    await shows(bob.locator("#guidance"), THANKS);
    await button(desk, "Close voting").click();
    const turnout = "203 of 400 voted, with 213.5 of 410.5 votes (52.0%).";
    await shows(board.locator("#verdict, #turnout"), `${verdict}: 132.5 for, 80 against`, turnout);
  }

  await openAndVote("Present the next poll", (i) => (i < 120 ? [0, 1, 2] : [0, 3]));
  await hall.stop();
  for (const phone of [ann, bob]) {
    await press(button(phone, "Lou"));
    await press(button(phone, /Cast ballot/));
    await phone.getByText("Still sending").waitFor();
  }
  await hall.start();
  await shows(ann.locator("#guidance, #receipt-list bdi"), ALL_IN, "Your receipt", "Cy Wu");
  await shows(bob.locator("#guidance"), THANKS);
  await shows(board.locator("#sealed strong, .votes"), "203 of 400 voted (50.7%).");
  await button(desk, "Close voting").click();
  await button(dialog, "Close for good").click();
  await shows(
    board.locator("#verdict, .votes"),
    "Elected: Ida, Jo, and Kit.",
    "200",
    "120",
    "120",
    "83",
  );

  const receipt = await bob.locator("#receipt-list code").innerText();
  await press(button(bob, "Check and recount"));
  await shows(
    bob.locator("#findings p"),
    `${receipt} is in the list, for Lou.`,
    "This device recounted the list’s 203 ballots, and got the same result.",
  );
  const list = await downloadOf(bob.getByRole("link", { name: "Download the list" }));

  await desk.getByRole("link", { name: "Report" }).click();
  const report = desk.locator("#report");
  await shows(
    report.locator(".report-verdict"),
    "Carried: 132.5 for, 80 against",
    "Failed: 132.5 for, 80 against",
    "Elected: Ida, Jo, and Kit.",
  );
  await settingIs(
    report,
    "SHA-256 of the list of ballots",
    createHash("sha256").update(list).digest("hex"),
  );
  assert.doesNotMatch(await report.innerText(), /Ann Lee|Bob Stone/);
});
