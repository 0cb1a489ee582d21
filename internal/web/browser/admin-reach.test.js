import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess, useByKeyboard } from "./access.js";
import { apply, claim, createBoard, logOf, openConsole, voidVotes } from "./admin.js";
import { button, openHall, PHONE, PROJECTOR, shows } from "./hall.js";

const MARKUP = `<img src=x onerror="alert(1)"><b>&amp;</b>`;
const LONG = `${"今晚你最喜欢哪一位歌手".repeat(2)} ${"W".repeat(50)} and more`;

/**
 * Fills a server with a user's text wherever it can go. Returns each view with what shows once it is
 * complete, and the buttons that open its dialogs.
 * @param {import("./hall.js").Hall} hall @param {string} text
 */
async function fillViews(hall, text) {
  const admin = hall.site.token(text, "--role", "admin");
  const options = Array.from({ length: 12 }, (_, i) => ({ label: `${text} ${i}` }));
  const [fresh, poll] = [
    await hall.poll({ question: text, options }),
    await hall.poll({ question: text, options }),
  ];
  await hall.cast(poll, [0, 1], "2001:db8:ffff::1");
  await voidVotes(hall, { pollId: poll.id, optionId: poll.options[1].id }, text, admin);
  await hall.change("pollClose", poll.id);
  const article = await hall.article(
    text,
    { link: `https://example.com/"><b>`, groups: ["go"] },
    admin,
  );
  await hall.coupon({ name: text, requiresPollId: poll.id, currency: "IDR", amountOff: "1500000" });
  const coupon = await hall.coupon({ name: text });
  await claim(hall, coupon.id, text, text);
  const mailed = await hall.coupon({ name: text, singleUseCodes: true, claimTtlSeconds: 600 });
  const [code] = await hall.codes(mailed.id, 2);
  await (await apply(hall, code, text, "2")).adjust("1234567.89");
  const spam = await hall.article(text, { link: `https://example.com/${"w".repeat(99)}` }, admin);
  await hall.change("articleRemove", spam, `reason: ${JSON.stringify(text)}`);
  const cheat = `${text}2`;
  await hall.change("articleVote", article, "", hall.site.token(cheat));
  await voidVotes(hall, { voterIds: [cheat] }, text, admin);
  const banning =
    "mutation($id: ID!, $why: String!) { userBan(userId: $id, reason: $why) { userId } }";
  await hall.api(banning, { id: cheat, why: text });
  const jury = await hall.poll({
    question: text,
    allowGuests: false,
    voterIds: [text],
    draft: true,
  });
  const show = await hall.show([poll, jury], { title: text, code: "W".repeat(64) });
  await hall.present(show, poll);
  const board = await createBoard(hall, { title: text, reviewFirst: true });
  await hall.article(text, { board, body: text.repeat(9) }, hall.site.token(`${text}3`));
  await hall.article(text, { board, body: text, link: "https://example.com/" });
  await hall.change("showUpdate", show.id, `input: {boardId: "${board}"}`);
  return [
    { query: `questions=${show.code}`, ready: ["#PENDING-list li"], openers: [] },
    { query: "view=boards", ready: ["#boards li"], openers: ["#new-board"] },
    {
      query: `board=${board}`,
      ready: ["#queue li", "#articles li"],
      openers: ["#add-item", "#paste-items"],
    },
    { query: "view=shows", ready: ["#shows li"], openers: ["#new-show"] },
    {
      query: `show=${show.id}`,
      ready: ["#running-order li", "#stage-bars li"],
      openers: ["#edit-show", "#reset-show", "#new-show-poll"],
    },
    {
      query: `poll=${jury.id}`,
      ready: ["#turnout:not(:empty)"],
      openers: ["#edit-poll", "#remove-poll"],
    },
    { query: "view=polls", ready: ["#polls li"], openers: ["#new-poll"] },
    { query: `poll=${fresh.id}`, ready: ["#voids.loaded"], openers: ["#edit-poll"] },
    {
      query: `poll=${poll.id}`,
      ready: ["#sources tr", "#chart div", "#voids li"],
      openers: ["#finalize", "#void", "#voids button"],
    },
    { query: "view=coupons", ready: ["#coupons li"], openers: ["#new-coupon"] },
    {
      query: `coupon=${coupon.id}`,
      ready: ["#claims li", "#redemptions li"],
      openers: ["#edit-coupon"],
    },
    {
      query: new URLSearchParams({ user: text }),
      ready: ["#claims li", "#redemptions li"],
      openers: [],
    },
    { query: `coupon=${mailed.id}`, ready: ["#codes li"], openers: ["#new-codes"] },
    { query: "view=claims", ready: ["#sums tr", "#redemptions li"], openers: [] },
    { query: "view=removed", ready: ["#removed li"], openers: [] },
    {
      query: "view=users",
      ready: ["#bans li", "#voter-voids li"],
      openers: ["#ban-users", "#void-voters"],
    },
    {
      query: new URLSearchParams({ person: text }),
      ready: ["#posts li", "#person-votes li"],
      openers: ["#remove-posts", "#revoke", "#erase"],
    },
    { query: "view=articles", ready: ["#articles li"], openers: ["#older-article"] },
    { query: `article=${article}`, ready: ["#votes li", "#sources tr"], openers: [] },
    { query: "view=audit", ready: ["#audit li"], openers: [] },
  ];
}

/**
 * Calls check on each view, and on each of its dialogs.
 * @param {import("./hall.js").Hall} hall @param {string} text
 * @param {import("playwright-core").BrowserContextOptions} device
 * @param {(page: import("playwright-core").Page, where: string) => Promise<void>} check
 */
async function visitAll(hall, text, device, check) {
  const views = await fillViews(hall, text);
  const page = await hall.device({ ...device, reducedMotion: "reduce" });
  for (const { query, ready, openers } of views) {
    await page.goto(`/admin?${query}#token=${hall.admin}`);
    for (const part of ready) await page.locator(part).first().waitFor();
    await check(page, String(query));
    for (const opener of openers) {
      await page.locator(opener).click();
      await page.getByRole("dialog").waitFor();
      await check(page, opener);
      await page.keyboard.press("Escape");
    }
  }
}

test("markup in a user's text shows as text in the console", async (t) => {
  await visitAll(await openHall(t), MARKUP, {}, async (page, where) => {
    assert((await page.locator("main").innerText()).includes(MARKUP), where);
    assert.equal(await page.locator("b, [onerror]").count(), 0, where);
  });
});

for (const [name, device] of /** @type {const} */ ([
  ["a phone in English", { ...PHONE, colorScheme: "light" }],
  ["a dark projector in Chinese", { ...PROJECTOR, colorScheme: "dark", locale: "zh-CN" }],
])) {
  test(`on ${name}, the console's long text fits and axe finds nothing serious`, async (t) => {
    const hall = await openHall(t);
    const stranger = await hall.open("/admin", device);
    await stranger.locator("main code").waitFor();
    await checkAccess(stranger, "with no token");
    await visitAll(hall, LONG, device, async (page, where) => {
      await checkAccess(page, where);
      const overflows = (/** @type {Element[]} */ open) =>
        open.some((one) => one.scrollWidth > one.clientWidth);
      assert.equal(await page.getByRole("dialog").evaluateAll(overflows), false, where);
    });
  });
}

test("a poll is created, closed and finalized by keyboard alone", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=polls");

  await button(page, "New poll").waitFor();
  await useByKeyboard(button(page, "New poll"));
  await page.keyboard.press("Tab");
  await page.keyboard.type("Ready?");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Yes\nNo\nLater");
  await useByKeyboard(dialog.getByLabel("Anyone with the link"), "Space");
  await useByKeyboard(button(dialog, "Create poll"));
  await shows(page.locator(".label"), "Yes", "No", "Later");
  await useByKeyboard(button(page, "Close now"));
  await shows(page.locator("#status"), "CLOSED");
  await useByKeyboard(button(page, "Finalize"));
  await useByKeyboard(button(dialog, "Finalize"));
  await shows(page.locator("#status"), "FINAL");
  assert.equal((await logOf(hall)).length, 3);
});
