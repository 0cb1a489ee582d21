// The example sites in clients/recipes, each on an origin of its own.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { app } from "../../../clients/recipes/app/server.js";
import { checkAccess } from "./access.js";
import { fits, openSite, stands, voteButton } from "./embedding.js";
import { button, PHONE, shows } from "./hall.js";

const BLOG = new URL("../../../clients/recipes/blog/", import.meta.url);

test("a blog with no backend has votes, a list, a poll and feature requests, and then its own users", async (t) => {
  const site = await openSite(t);
  const { hall, origin } = site;
  const posts = await site.board([
    { key: "why-we-moved", title: "Why we moved", link: `${origin}/why-we-moved.html` },
    { key: "a-year-of-tea", title: "A year of tea", link: `${origin}/index.html#a-year-of-tea` },
  ]);
  const requests = await site.board(["An RSS feed"], { title: "Requests", whoPosts: "ANYONE" });
  const poll = await hall.poll();
  let more = "";
  site.routes["*"] = async ({ url }, response) => {
    const file = await readFile(new URL(`.${url}`, BLOG), "utf8").catch(() => "");
    response.writeHead(file ? 200 : 404, {
      "Content-Type": url?.endsWith(".css") ? "text/css" : "text/html",
    });
    response.end(
      file
        .replace("http://127.0.0.1:8080", site.server)
        .replaceAll('"POSTS"', `"${posts}" ${more}`)
        .replace('"POLL"', `"${poll.id}"`)
        .replace('"REQUESTS"', `"${requests}" ${more}`),
    );
  };
  const { page: watcher } = await site.visit(`${origin}/index.html`);
  const { page, logged } = await site.visit(`${origin}/index.html`, PHONE);
  const inFrame = page.frameLocator("iframe").locator("body");

  await voteButton(page, "a-year-of-tea").tap();
  await stands(voteButton(watcher, "a-year-of-tea"), 1, false);
  await shows(watcher.locator("ovation-board li"), "1 A year of tea", "0 Why we moved");
  await checkAccess(page, "the blog");

  await page.locator("ovation-board").getByRole("link", { name: "Why we moved" }).tap();
  await button(inFrame, "Coffee").waitFor();
  await fits(page.locator("iframe"));
  await button(inFrame, "Coffee").tap();
  await shows(inFrame.locator("#guidance"), "Your ballot is in. Thank you!");
  // The counts may come after the thanks, and make the frame grow.
  await shows(inFrame.locator(".votes"), "1", "0", "0");
  await fits(page.locator("iframe"));

  await page.getByRole("link", { name: "Feature requests" }).tap();
  await shows(inFrame.locator(".title"), "An RSS feed");
  await button(inFrame, "New post").tap();
  await inFrame.getByRole("dialog").getByLabel("Title").fill("Dark mode");
  await button(inFrame, "Post").tap();
  await shows(inFrame.locator(".title"), "Dark mode", "An RSS feed");
  await inFrame.getByRole("searchbox").fill("rss");
  await inFrame.getByRole("searchbox").press("Enter");
  await shows(inFrame.locator(".title"), "An RSS feed");
  await inFrame.locator("#ranking:not(.moved) li:not(.moved) .vote").tap();
  await shows(inFrame.locator(".vote[aria-pressed=true]"), "1");
  await fits(page.locator("iframe"));
  const articleId = await site.idOf(requests, "An RSS feed");
  const [guest] = await site.voters({ pollId: poll.id });
  assert.deepEqual(await site.voters({ articleId }), [guest]);
  assert.deepEqual(await site.voters({ articleId: await site.idOf(posts, "a-year-of-tea") }), [
    guest,
  ]);

  more = 'token-url="/token"';
  site.routes["/token"] = (_, response) => response.end(`${hall.site.token("ann")}\n`);
  await page.reload();
  await button(inFrame, "1 vote: An RSS feed").tap();
  await shows(inFrame.getByRole("button", { name: "An RSS feed", pressed: true }), "2");
  assert.deepEqual(await site.voters({ articleId }), [guest, "ann"]);
  assert.deepEqual(
    logged.filter((line) => line.includes("Ovation")),
    [],
  );
});

test("a single-page app signs its user in, and its page and its list know them", async (t) => {
  const site = await openSite(t);
  const BOARD = await site.board(["Dark mode"], { whoVotes: "USERS" });
  site.routes["*"] = app({ ...site.hall.site.env, OVATION_URL: site.server, BOARD });
  const { page } = await site.visit();
  const greeting = page.locator("body > p");
  await shows(greeting, "Sign in to vote.");
  await page.getByLabel("Name").fill("Zoë");
  await button(page, "Sign in").click();
  await shows(greeting, "Hello, Zoë. Your votes before this visit: 0.");
  await page.locator(".vote").click();
  await stands(page.locator(".vote"), 1, true);
  await page.reload();
  await shows(greeting, "Hello, Zoë. Your votes before this visit: 1.");
  await stands(page.locator(".vote"), 1, true);
});
