import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { button, intercept, newTab, openHall, PHONE, shows } from "./hall.js";

const TITLES = ".title";
const MARKED = "li:has([aria-pressed=true]) .title";

test("a user posts, votes and claims", async (t) => {
  const hall = await openHall(t);
  await hall.article("Older");
  await hall.coupon({ code: "CAKE" });
  await hall.poll({ listed: true });
  const page = await hall.open(`/#token=${hall.site.token("alice")}`);
  await shows(page.locator(".who, .poll strong"), "alice", "Which drink?");
  assert.equal(new URL(page.url()).hash, "");

  await button(page, "Post an article").click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Title").fill(" Newer ");
  await form.getByLabel("Link").fill("ftp://example.com/newer");
  await form.getByLabel("Groups").fill("Go, sql ,");
  await button(page, "Post").click();
  await shows(
    page.locator("label:has([name=link]) .problem"),
    "Enter a link that begins with http:// or https://.",
  );
  await form.getByLabel("Link").fill("www.example.com/newer");
  await button(page, "Post").click();
  await page.waitForURL("**/?order=new");
  await shows(page.locator(TITLES), "Newer", "Older");
  await shows(page.locator(".tags a"), "go", "sql");

  await button(page, "1 vote: Older").click();
  await shows(page.locator(".vote[aria-pressed=true]"), "1", "2");
  await page.reload();
  await shows(page.locator(".vote[aria-pressed=true]"), "1", "2");
  await button(page, "2 votes: Older").click();
  await shows(page.locator(".vote[aria-pressed=false]"), "1");
  await button(page, "1 vote: Newer").click();
  await page.getByText("Your vote on your own article is counted already, and stays.").waitFor();

  await button(page, "Claim").click();
  await shows(page.locator("#coupons .stock, #coupons button"), "4 of 5 left", "Claimed");
  await shows(page.locator("#wallet code"), "CAKE");

  await page.getByRole("link", { name: "sql" }).click();
  await shows(page.locator(TITLES), "Newer");
  await button(page, "Sign out").click();
  await shows(page.locator(".hint"), "Claiming needs a sign-in. Sign in with a code");
});

test("counts move, but rows stay under a pointer or a finger", async (t) => {
  const hall = await openHall(t);
  const first = await hall.article("First");
  await hall.article("Second");
  const desk = await hall.open("/?order=top");
  const phone = await hall.open("/?order=top", PHONE);
  for (const page of [desk, phone]) await shows(page.locator(TITLES), "Second", "First");
  await desk.locator(".vote").first().hover();

  await hall.change("articleVote", first, "", hall.site.token("bob"));
  for (const page of [desk, phone]) {
    await shows(page.locator(".vote"), "1", "2");
    await shows(page.locator(TITLES), "Second", "First");
  }
  await desk.mouse.move(0, 0);
  await button(phone, "Update order").tap();
  for (const page of [desk, phone]) await shows(page.locator(TITLES), "First", "Second");
});

test("a reader pages to the end of the ranking, and Back returns to the place", async (t) => {
  const hall = await openHall(t);
  const ids = [];
  for (let i = 1; i <= 105; i++) ids.push(await hall.article(`Story ${i}`, { groups: ["go"] }));
  const page = await hall.open("/?order=new");
  const rows = () => page.locator(TITLES).count();
  for (const shown of [25, 50, 75, 100]) {
    await eventually(rows, shown);
    await button(page, "Show more").press("Enter");
  }
  await shows(page.locator(TITLES), ...ids.map((_, i) => `Story ${105 - i}`));
  await shows(page.locator(":focus .title, .more"), "Story 5");
  await hall.change("articleVote", ids[0], "", hall.site.token("bob"));
  await button(page, "2 votes: Story 1").waitFor();

  const link = page.locator("li", { hasText: "Story 12" }).getByRole("link", { name: "go" });
  await link.hover();
  const place = await link.boundingBox();
  await link.click();
  await shows(page.locator("h1"), "Articles in go");
  await page.goBack();
  await eventually(rows, 105);
  await eventually(() => link.boundingBox(), place);
});

test("polls and coupons page to the end", async (t) => {
  const hall = await openHall(t);
  for (let i = 0; i < 27; i++) await Promise.all([hall.poll({ listed: true }), hall.coupon()]);
  const page = await hall.open("/");
  for (const [list, counts] of /** @type {const} */ ([
    ["#polls", [10, 20]],
    ["#coupons", [25]],
  ])) {
    for (const count of counts) {
      await eventually(() => page.locator(`${list} li`).count(), count);
      await page.locator(`${list} ~ .more`).click();
    }
    await eventually(() => page.locator(`${list} li`).count(), 27);
  }
  await shows(page.locator(".more"));
  await hall.coupon({ name: "Newest" });
  await page.getByText("Newest").waitFor();
  await eventually(() => page.locator("#coupons li").count(), 28);
});

test("a poster corrects and removes an article, which then leaves a phone", async (t) => {
  const hall = await openHall(t);
  // The page knows this poster only by a pseudonym.
  const token = hall.site.token("alice@example.com");
  const id = await hall.article("Mien", { groups: ["go"] }, token);
  await hall.article("Theirs");
  const phone = await hall.open("/?order=new", PHONE);
  const page = await hall.open(`/?order=new#token=${token}`);
  await shows(page.locator("li:has(.facts button:visible) .title"), "Mien");

  await button(page, "Edit").click();
  await page.getByRole("dialog").getByLabel("Title").fill("Mine");
  // The form sends only its title, so this change stands.
  await hall.change("articleUpdate", id, 'input: {groups: ["sql"]}', token);
  await button(page, "Save").click();
  await shows(phone.locator(".title, .tags a"), "Theirs", "Mine", "sql");

  await button(page, "Remove").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await shows(phone.locator(TITLES), "Theirs");
});

test("a vote's mark follows another tab and a void", async (t) => {
  const hall = await openHall(t);
  const id = await hall.article("Story");
  const page = await hall.device();
  await page.clock.install();
  await page.goto(`/#token=${hall.site.token("alice")}`);
  await shows(page.locator(".vote"), "1");
  const tab = await newTab(page, "/");
  await button(tab, "1 vote: Story").click();
  await shows(page.locator(MARKED), "Story");
  // A subscription may skip a value, and it is the fall from this one that tells of the void.
  await shows(page.locator(".vote"), "2");

  await hall.changeVote("votesVoid", { articleId: id, voterIds: ["alice"] });
  await shows(page.locator(".vote"), "1");
  await page.clock.fastForward(10_000);
  await shows(page.locator(`${MARKED}, .note`), "Your vote was voided");
});

test("an article that climbs into view has its mark", async (t) => {
  const hall = await openHall(t);
  const [alice, bob] = ["alice", "bob"].map((user) => hall.site.token(user));
  const id = await hall.article("Climber");
  for (let i = 0; i < 25; i++) await hall.article(`Story ${i}`);
  const page = await hall.open(`/?order=top#token=${alice}`);
  await eventually(() => page.locator(TITLES).count(), 25);
  for (const token of [alice, bob]) await hall.change("articleVote", id, "", token);
  await shows(page.locator(MARKED), "Climber");
});

test("ages move on, and a closed article says why it takes no vote", async (t) => {
  const hall = await openHall(t, { OVATION_VOTING_WINDOW: "1s" });
  await hall.article("Story");
  const page = await hall.device();
  await page.clock.install();
  await page.goto("/");
  await shows(page.locator(".note"), "Voting has ended");
  assert(await page.locator(".vote").isDisabled());
  // A reply would tell the page the server's time, which has not jumped.
  await intercept(page, "query", (route) => route.abort());
  await page.clock.fastForward("02:00:00");
  await shows(page.locator(".age"), "2 hr. ago");
});

test("a link that was posted already leads to its article", async (t) => {
  const hall = await openHall(t);
  await hall.article("Original", { link: "https://example.com/a" });
  await hall.article("Other");
  const page = await hall.open(`/#token=${hall.site.token("alice")}`);
  await button(page, "Post an article").click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Title").fill("Again");
  await form.getByLabel("Link").fill("www.example.com/a/");
  await button(form, "Post").click();
  await form.getByText("This link has been posted already.").waitFor();
  await form.getByRole("link", { name: "Original" }).click();
  await shows(page.locator(TITLES), "Original");
});

test("a post that fails after Escape says so, and keeps what was typed", async (t) => {
  const hall = await openHall(t);
  const page = await hall.open(`/#token=${hall.site.token("alice")}`);
  await intercept(page, "articlePost", async (route) => {
    await page.keyboard.press("Escape");
    await route.abort();
  });
  await button(page, "Post an article").press("Enter");
  await page.keyboard.type("Story");
  await page.keyboard.press("Tab");
  await page.keyboard.type("example.com");
  await page.keyboard.press("Enter");
  await page.getByText("The form was closed while it was being sent. The server did not").waitFor();
  await page.reload();
  await button(page, "Post an article").click();
  assert.equal(await page.getByRole("dialog").getByLabel("Title").inputValue(), "Story");
});

test("a long list takes in rows that climbed or were posted, and offers their order", async (t) => {
  const hall = await openHall(t);
  const ids = [];
  for (let i = 1; i <= 80; i++) ids.push(await hall.article(`Story ${i}`, { votes: 10 * i }));
  const phone = await hall.device({ ...PHONE, reducedMotion: "reduce" });
  await phone.clock.install();
  await phone.goto("/?order=top");
  const rows = () => phone.locator(TITLES).count();
  /** @param {number} shown */
  async function showMore(shown) {
    await eventually(rows, shown);
    await button(phone, "Show more").tap();
  }
  await showMore(25);
  await eventually(rows, 50);
  // It takes its place on the second page, which the phone has read.
  await hall.article("Late", { votes: 405 });
  await showMore(50);
  await showMore(75);
  const update = button(phone, "Update order");
  await update.waitFor();
  const box = await update.boundingBox();
  assert(box && box.y >= 0 && (await phone.evaluate(() => scrollY)) > 1000);
  await update.tap();
  const titles = ids.map((_, i) => `Story ${80 - i}`);
  await shows(phone.locator(TITLES), ...titles.toSpliced(40, 0, "Late"));

  for (let i = 0; i < 11; i++)
    await hall.change("articleVote", ids[0], "", hall.site.token(`v${i}`));
  await phone.clock.fastForward(10_000);
  await update.tap();
  await eventually(() => phone.locator(TITLES).last().innerText(), "Story 2");
});

test("a row follows its poster's erasure", async (t) => {
  const hall = await openHall(t);
  await hall.article("Story", {}, hall.site.token("eve"));
  const page = await hall.open(`/#token=${hall.admin}`);
  await shows(page.locator(".poster"), "eve");
  await hall.api('mutation { userErase(userId: "eve") { userId } }');
  await page.locator(".poster", { hasText: "erased" }).waitFor();
  await eventually(() => page.locator('#ranking [href$="=eve"]').count(), 0);
});
