// A board's own page, and what the home page shares with it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import { button, intercept, openHall, PHONE, shows } from "./hall.js";

const TITLES = ".title";
const OPEN_TO_ALL = { whoPosts: "ANYONE", whoVotes: "ANYONE" };

test("a guest posts text once, waits for its review, and is voted for", async (t) => {
  const hall = await openHall(t);
  const board = await hall.board({ ...OPEN_TO_ALL, reviewFirst: true, anonymous: true });
  const asker = await hall.open(`/b/${board}`, PHONE);
  await shows(asker.locator("h1"), "Ideas");
  assert.equal(await asker.title(), "Ideas · Ovation");
  const stopLosing = await intercept(asker, "articlePost", (route) => {
    stopLosing();
    return hall.loseReply(route);
  });
  await button(asker, "New post").tap();
  await asker.getByRole("dialog").getByLabel("Title").fill("Dark mode");
  await asker.getByRole("dialog").getByLabel("Text").fill("<b>Please</b>\nand soon");
  await button(asker, "Post").tap();
  await shows(asker.locator("#waiting"), "Your post is waiting for review: Dark mode");
  await checkAccess(asker, "a post that waits");
  await asker.getByRole("link", { name: "Dark mode" }).tap();
  await shows(
    asker.locator(".title, .badge, .own > *"),
    "Dark mode",
    "IN REVIEW",
    "Edit",
    "Remove",
  );

  const voter = await hall.device();
  /** @type {string[]} */
  const received = [];
  voter.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => received.push(String(payload))),
  );
  await voter.goto(`/b/${board}`);
  await voter.locator("#ranking.loaded:empty").waitFor();
  const token = hall.site.token("maria", "--role", "moderator");
  const moderator = await hall.open(`/b/${board}#token=${token}`);
  await moderator.getByRole("link", { name: "Dark mode" }).click();
  const review = moderator.getByRole("link", { name: "Review poster" });
  assert.match(`${await review.getAttribute("href")}`, new RegExp(`person=guest-.*&on=${board}$`));
  await button(moderator, "Approve").click();
  await shows(voter.locator(".title, .body, .poster"), "Dark mode", "<b>Please</b> and soon");
  assert.doesNotMatch(received.join(), /poster/, "or the subscription runs for each watcher");

  await button(voter, "1 vote: Dark mode").click();
  await shows(voter.locator(".vote[aria-pressed=true]"), "2");
  await voter.reload();
  await shows(voter.locator(".vote[aria-pressed=true], .own > *"), "2");

  await moderator.getByLabel("Status").selectOption("Open");
  await button(moderator, "Mark done").click();
  await shows(voter.locator(".badge, .note"), "DONE");
  assert(await voter.locator(".vote").isDisabled());
  await moderator.mouse.move(0, 0);
  await shows(moderator.locator(TITLES));

  await hall.change("boardRemove", board);
  await shows(voter.locator("h1"), "There is no such board");
});

test("a reader searches and filters a site's items, and stays on their board", async (t) => {
  const hall = await openHall(t);
  const board = await hall.board({ whoPosts: "MODERATORS" });
  await hall.article("Tea on main");
  const items = [
    { key: "1", title: "Green", body: `Tea. ${"More. ".repeat(50)}`, groups: ["hot"] },
    { key: "2", title: "Iced tea", link: "https://example.com/iced" },
    { key: "3", title: "Coffee" },
  ];
  const put = `mutation($board: ID!, $items: [ItemInput!]!) {
    articlesPut(board: $board, items: $items) { articles { id } } }`;
  const [green, iced] = (await hall.api(put, { board, items })).articlesPut.articles;
  await hall.change("articleSetStatus", iced.id, "status: DONE");
  const page = await hall.open(`/b/${board}/?order=new`, PHONE);
  await shows(page.locator(".title, .poster, #post"), "Coffee", "Iced tea", "Green");
  const feed = await page.getByRole("link", { name: "Atom feed" }).getAttribute("href");
  assert.equal(feed, `/feeds/new.atom?board=${board}`);
  await checkAccess(page, "a board");
  await button(page, "0 votes: Coffee").tap();
  await page.getByText("Voting needs a sign-in.").waitFor();

  await page.getByRole("searchbox").fill(" TEA ");
  await page.keyboard.press("Enter");
  await shows(page.locator(TITLES), "Iced tea", "Green");
  await page.getByLabel("Status").selectOption("Open");
  await shows(page.locator(TITLES), "Green");
  await page.getByRole("link", { name: "Read all" }).tap();
  await page.locator(".body:not(.cut)", { hasText: "More." }).waitFor();
  await page.getByRole("link", { name: "hot", exact: true }).tap();
  await page.waitForURL(`**/b/${board}?group=hot`);
  await shows(page.locator(TITLES), "Green");

  await page.goto(`/?article=${green.id}`);
  await eventually(() => new URL(page.url()).pathname, `/b/${board}`);
  await shows(page.locator(TITLES), "Green");
});

test("the home page has only the sections that have something in them", async (t) => {
  const hall = await openHall(t);
  const phone = await hall.open("/", PHONE);
  const parts = phone.locator("main :is(h1, h2, label, #jumps a)");
  const join = "At a show? Enter its code";
  await phone.locator("#ranking.loaded").waitFor({ state: "attached" });
  await phone.locator("#coupons.loaded").waitFor({ state: "attached" });
  await shows(parts, join);

  await hall.article("Story");
  await hall.coupon();
  await shows(parts, "Articles", "Coupons", join, "Articles", "Coupons", "Have a code?");
});
