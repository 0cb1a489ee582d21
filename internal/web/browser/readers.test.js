import assert from "node:assert/strict";
import { test } from "node:test";
import { openHall, shows } from "./hall.js";

test("a reader finds a group, a poster's articles, their own votes and each list's feed", async (t) => {
  const hall = await openHall(t);
  const [alice, bob] = [hall.site.token("alice@example.com"), hall.site.token("bob")];
  const first = await hall.article("First", { groups: ["go", "sql"] }, alice);
  await hall.article("Second", { groups: ["go"] }, bob);
  await hall.article("Third", {}, alice);
  const page = await hall.open(`/?order=new#token=${bob}`);
  const titles = page.locator(".title");

  async function titlesInFeed() {
    const href = await page.getByRole("link", { name: "Atom feed" }).getAttribute("href");
    assert.equal(await page.locator("link[rel=alternate]").getAttribute("href"), href);
    const feed = await (await fetch(hall.loopback + href)).text();
    return feed.match(/(?<=>)(First|Second|Third)(?=<\/title>)/g)?.sort();
  }

  await page.getByText("Browse by group").click();
  await shows(page.locator("#groups a"), "go 2", "sql 1");
  await page.locator("#groups a").first().click();
  await shows(titles, "Second", "First");
  assert.deepEqual(await titlesInFeed(), ["First", "Second"]);

  await page.locator(".poster").last().click();
  await shows(titles, "Third", "First");
  assert.doesNotMatch(page.url() + (await page.locator("main").innerText()), /alice/);
  assert.deepEqual(await titlesInFeed(), ["First", "Third"]);
  await hall.change("articleVote", first, "", bob);
  await shows(page.locator(".vote"), "1", "2");

  await page.getByRole("link", { name: "Voted by me" }).click();
  await shows(page.locator("h1, .title, #feed"), "Voted by me", "First");
  const stranger = await hall.open("/?voted");
  await stranger.getByText("Your votes are listed here once you have signed in.").waitFor();
});
