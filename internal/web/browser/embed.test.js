import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import { fits, listen, openSite, stands, voteButton } from "./embedding.js";
import { button, shows } from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";
const MAX_BYTES = 15_000;

/** @param {string} board @param {string} key @param {string} [more] */
const vote = (board, key, more = "") =>
  `<ovation-vote board="${board}" key="${key}" ${more}></ovation-vote>`;
/** @param {{id: string}} poll */
const ballot = ({ id }) => `<ovation-poll poll="${id}"></ovation-poll>`;

test("50 buttons take under 15 kB, one socket and one subscription, and 250 take three", async (t) => {
  const site = await openSite(t);
  const keys = Array.from({ length: 250 }, (_, i) => `post-${i}`);
  const board = await site.board(keys);
  const buttons = keys.map((key) => vote(board, key));
  site.publish(buttons.slice(0, 50).join(""));
  const page = await site.hall.device();
  /** @type {import("playwright-core").Request[]} */
  const requests = [];
  let [sockets, subscriptions] = [0, 0];
  page.on("request", (request) => request.url().startsWith(site.server) && requests.push(request));
  page.on("websocket", (socket) => {
    sockets++;
    socket.on("framesent", ({ payload }) => {
      if (payload.includes('"subscribe"')) subscriptions++;
      if (payload.includes('"complete"')) subscriptions--;
    });
  });
  await page.goto(site.origin);
  await site.hall.change("articleVote", await site.idOf(board, "post-49"));
  await stands(voteButton(page, "post-49"), 1, false);
  await eventually(() => [sockets, subscriptions], [1, 1]);
  assert.deepEqual(
    requests.map((request) => new URL(request.url()).pathname),
    ["/embed.js", "/graphql"],
  );
  const script = await requests[0].sizes();
  const bytes = script.responseBodySize + script.responseHeadersSize;
  t.diagnostic(`${bytes} bytes, and a reply of ${(await requests[1].sizes()).responseBodySize}`);
  assert(bytes > 1000 && bytes < MAX_BYTES, `${bytes} bytes`);

  await page.evaluate(
    (html) => document.body.insertAdjacentHTML("beforeend", html),
    buttons.slice(50).join(""),
  );
  await stands(voteButton(page, "post-249"), 0, false);
  await site.hall.change("articleVote", await site.idOf(board, "post-249"));
  await stands(voteButton(page, "post-249"), 1, false);
  await eventually(() => [sockets, subscriptions], [1, 3]);
  await page.evaluate(() => document.body.replaceChildren());
  await eventually(() => subscriptions, 0);
});

test("a visitor is one guest for all elements and across reloads, even if frames have no storage", async (t) => {
  const site = await openSite(t);
  const { hall } = site;
  const [board, poll, staged] = [await site.board(["a"]), await hall.poll(), await hall.poll()];
  const show = await hall.show([staged]);
  site.publish(`<input aria-label="Comment">${vote(` ${board} `, "a")}${ballot(poll)}
    <ovation-show code="gala"></ovation-show>`);
  const page = await hall.device();
  await page.addInitScript(() => {
    const get = () => document.querySelector("<blocked>");
    if (parent !== window) Object.defineProperty(window, "localStorage", { get });
  });
  await page.goto(site.origin);
  const frames = ["poll", "show"].map((name) => page.locator(`ovation-${name} iframe`));
  const [inPoll, inShow] = frames.map((frame) => frame.contentFrame());
  await shows(inShow.locator("#no-poll-title"), "Spring gala");
  await page.getByLabel("Comment").focus();
  await hall.present(show, staged);
  await inShow.locator("#ballot:not(.moved) #options button").first().waitFor();
  assert.equal(await page.evaluate(() => document.activeElement?.localName), "input");

  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await stands(voteButton(page, "a"), 1, true);
  for (const frame of frames) {
    await button(frame.contentFrame().locator("body"), "Tea").click();
    // The counts may come after the thanks, and make the frame grow.
    await shows(frame.contentFrame().locator("#guidance, .votes"), THANKS, "1", "0", "0");
    await fits(frame);
  }
  const voters = await Promise.all(
    [{ articleId: await site.idOf(board, "a") }, { pollId: poll.id }, { pollId: staged.id }].map(
      site.voters,
    ),
  );
  assert.deepEqual(voters, Array(3).fill([voters[0][0]]));

  await page.reload();
  await stands(button(page, "Vote for a: 1 vote"), 1, true);
  await shows(inPoll.locator("#guidance"), THANKS);
  await eventually(() => frames[0].getAttribute("title"), "Which drink? · Ovation");
  await checkAccess(page, "a site");
  await voteButton(page, "a").dblclick();
  await stands(voteButton(page, "a"), 0, false);
});

test("a site that is not allowed is told the setting and cannot frame a ballot, and a stranger's messages do nothing", async (t) => {
  const site = await openSite(t);
  const [board, poll] = [await site.board(["a"]), await site.hall.poll()];
  const address = `${site.server}/polls/${poll.id}`;
  const stranger = await listen(t, site.serve);
  site.publish(`${vote(board, "a")}<iframe src="${address}"></iframe>`);
  const page = await site.hall.device();
  /** @type {string[]} */
  const logged = [];
  // The refusal to be framed is what this test expects.
  page.removeAllListeners("console").on("console", (message) => logged.push(message.text()));
  await page.goto(stranger);
  const advice = `Ovation: add this page's origin, ${stranger}, to the server's OVATION_ALLOWED_ORIGINS.`;
  await eventually(() => logged.includes(advice), true);
  await eventually(() => logged.some((line) => line.includes("frame-ancestors")), true);

  site.routes["/ad"] = (_, response) => response.setHeader("Content-Type", "text/html").end("Ad");
  site.publish(`${ballot(poll)}<iframe name="ad" src="${stranger}/ad"></iframe>`);
  await page.goto(site.origin);
  const inPoll = page.locator("ovation-poll iframe").contentFrame();
  await button(inPoll.locator("body"), "Tea").waitFor();
  const heard = page.evaluate(
    () =>
      new Promise((done) =>
        addEventListener("message", ({ data }) => data.name === "planted" && done(0)),
      ),
  );
  await page
    .frame("ad")
    ?.evaluate(() => parent.postMessage({ type: "keep", name: "planted", value: "1" }, "*"));
  await heard;
  assert.doesNotMatch(await page.evaluate(() => Object.keys(localStorage).join()), /planted/);
  // The frame hears from the right origin, but not from its parent.
  await inPoll.locator("html").evaluate((_, origin) => {
    const data = {
      type: "look",
      look: { text: "#fff", font: "", accent: "", onAccent: "", background: "" },
    };
    dispatchEvent(new MessageEvent("message", { data, origin, source: window }));
    dispatchEvent(
      new MessageEvent("message", { data, origin: "http://other.test", source: parent }),
    );
  }, site.origin);
  assert.equal(await styleOf(inPoll.locator("#question"), "color"), "rgb(0, 0, 0)");
});

test("a frame has none of the sign-ins of the server's own pages", async (t) => {
  const site = await openSite(t);
  const poll = await site.hall.poll();
  const page = await site.hall.open(`/polls/${poll.id}#token=${site.hall.admin}`);
  await shows(page.locator(".who"), "producer");
  // A page of the same origin shares the most with its frame, and this one has no policy against frames.
  await page.goto("/assets/graphql-ws.txt");
  const frame = `<iframe src="/polls/${poll.id}"></iframe>`;
  await page.evaluate((html) => document.body.insertAdjacentHTML("afterbegin", html), frame);
  await button(page.frameLocator("iframe").locator("#account"), "Sign in").waitFor();
});

test("a pass that is typed in a frame signs in there, and the site is not given its token", async (t) => {
  const site = await openSite(t);
  const poll = await site.hall.poll({ allowGuests: false });
  const { passesCreate } = await site.hall.api(`mutation {
    passesCreate(idempotencyKey: "1", holders: [{userId: "ann"}]) { passes { code } } }`);
  site.publish(ballot(poll));
  const { page } = await site.visit();
  const inPoll = page.frameLocator("iframe").locator("body");
  await button(inPoll, "Sign in with a code").click();
  await inPoll.getByLabel("Your code").fill(passesCreate.passes[0].code);
  await inPoll.getByLabel("Your code").press("Enter");
  await shows(inPoll.locator(".who, #guidance"), "ann", "Tap one to vote.");
  await button(inPoll, "Tea").click();
  await shows(inPoll.locator("#guidance"), THANKS);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /eyJ/);
  await button(inPoll, "Sign out").click();
  await button(inPoll, "Sign in with a code").waitFor();
});

test("a list's rows wait for the mouse to leave, and a removed item loses its button", async (t) => {
  const site = await openSite(t);
  const board = await site.board(["a", "b"]);
  const [a, b] = [await site.idOf(board, "a"), await site.idOf(board, "b")];
  await site.hall.change("articleVote", a);
  site.publish(`<ovation-board board="${board}" order="top"></ovation-board>${vote(board, "a")}`);
  const { page } = await site.visit();
  const rows = page.locator("ovation-board li");
  await shows(rows, "1 a", "0 b");
  await rows.last().getByRole("button").click();
  await site.hall.change("articleVote", b);
  await shows(rows, "1 a", "2 b");
  await page.mouse.move(0, 500);
  await shows(rows, "2 b", "1 a");
  await shows(page.locator(".vote:focus"), "2");
  await site.hall.change("articleRemove", a);
  await shows(page.locator(".vote"), "2");
});

test("token-url gives all elements the site's user, and is asked again before the token ends", async (t) => {
  const site = await openSite(t);
  const { hall } = site;
  const board = await site.board(["a", "b"], { whoVotes: "USERS" });
  const poll = await hall.poll({ allowGuests: false, maxChoices: 2 });
  const tokens = { ann: hall.site.token("ann"), bob: hall.site.token("bob") };
  /** @type {"ann" | "bob" | 401 | 500} */
  let user = 500;
  let secondsLeft = 3600;
  /** @type {string[]} */
  const issued = [];
  site.routes["/token"] = (_, response) => {
    if (typeof user === "number") return response.writeHead(user).end();
    const exp = Math.floor(Date.now() / 1000) + secondsLeft;
    secondsLeft = 3600;
    issued.push(hall.withClaims(tokens[user], { jti: `${issued.length}`, exp }));
    response.end(JSON.stringify({ token: issued.at(-1) }));
  };
  site.publish(vote(board, "a") + vote(board, "b", 'token-url="/token"') + ballot(poll));
  const page = await hall.device();
  await page.goto(site.origin);
  const inPoll = page.frameLocator("iframe").locator("body");
  const said = page.locator("ovation-vote [role=status]");
  /** @param {typeof user} next */
  function become(next) {
    user = next;
    return page.locator("[token-url]").evaluate((it) => it.setAttribute("token-url", "/token"));
  }

  await voteButton(page, "a").click();
  await shows(said, "Your sign-in could not be checked.");
  await become(401);
  await voteButton(page, "a").press("Enter");
  await shows(said, "Sign in to vote.");
  await inPoll.getByText("This poll is for signed-in voters.").waitFor();

  await become("ann");
  await voteButton(page, "a").press("Enter");
  await stands(voteButton(page, "a"), 1, true);
  await inPoll.getByText("Choose up to 2.").waitFor();
  await button(inPoll, "Tea").click();
  // The ballot keeps its tick, and is sent with a later token.
  const count = issued.length;
  secondsLeft = 8;
  await become("ann");
  await eventually(() => issued.length, count + 2);
  const sent = page.waitForRequest((request) => Boolean(request.postData()?.includes("pollVote")));
  await inPoll.locator("#cast").click();
  assert.notEqual((await sent).headers().authorization, `Bearer ${issued[0]}`);
  await shows(inPoll.locator("#guidance"), THANKS);
  assert.deepEqual(await site.voters({ pollId: poll.id }), ["ann"]);

  // A token that the server refuses is replaced, and the press goes through.
  await hall.expire(page, `${issued.at(-1)}`);
  await voteButton(page, "b").click();
  await stands(voteButton(page, "b"), 1, true);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /eyJ/);

  await become("bob");
  await stands(voteButton(page, "a"), 1, false);
  await shows(inPoll.locator("#guidance"), "Choose up to 2.");
});

test("a guest passes the CAPTCHA once, in a dialog, for buttons and ballots alike", async (t) => {
  /** @type {string[]} */
  const verified = [];
  const siteverify = await listen(t, async (request, response) => {
    verified.push(await text(request));
    response.end(JSON.stringify({ success: verified.length > 1 }));
  });
  const site = await openSite(t, {
    OVATION_CAPTCHA_PROVIDER: "turnstile",
    OVATION_CAPTCHA_SITE_KEY: "site-key",
    OVATION_CAPTCHA_SECRET: "secret",
    OVATION_CAPTCHA_VERIFY_URL: siteverify,
  });
  const [board, poll] = [await site.board(["a"]), await site.hall.poll()];
  site.publish(vote(board, "a") + ballot(poll));
  const { page } = await site.visit();
  const body = `window.turnstile = { render(slot, { callback }) {
    slot.innerHTML = "<button>I am human</button>";
    slot.onclick = () => callback("answer");
  } };
  captchaLoaded();`;
  await page.route("https://challenges.cloudflare.com/**", (route) =>
    route.fulfill({ contentType: "text/javascript", body }),
  );
  await voteButton(page, "a").click();
  await button(page, "Cancel").press("Enter");
  await stands(voteButton(page, "a"), 0, false);

  await voteButton(page, "a").press("Enter");
  const check = page.frameLocator("dialog iframe").locator("body");
  // The dialog moves as its frame follows its content, which the driver cannot see from inside, so a click could miss.
  for (const name of ["I am human", "Try again", "I am human"]) {
    await button(check, name).press("Enter");
  }
  await stands(voteButton(page, "a"), 1, true);
  const inPoll = page.frameLocator("ovation-poll iframe").locator("body");
  await button(inPoll, "Tea").click();
  await shows(inPoll.locator("#guidance"), THANKS);
  assert.equal(verified.length, 2);
});

test("the elements take the site's language, font and colours, leave its page alone, and name its mistakes", async (t) => {
  const site = await openSite(t);
  const title = "<img src=x> {count}";
  const [board, poll] = [await site.board([{ key: "a", title }]), await site.hall.poll()];
  const style = `<style>body { background: #000; color: oklch(1 0 0); font-family: monospace; --ovation-accent: #ff0; --ovation-on-accent: #000 }
    button, li { display: none }</style>`;
  site.publish(
    `${style}<p data-t="mine">Mine</p>${vote(board, "a")}${vote(board, "gone")}${ballot(poll)}
    <ovation-board board="${board}" order="Top"></ovation-board><ovation-board board="nope"></ovation-board>
    <ovation-board board="${board}" order="best"></ovation-board><ovation-poll></ovation-poll>`,
    'lang="zh-CN"',
  );
  const { page, logged } = await site.visit();
  await voteButton(page, "a").click();
  await stands(page.locator("ovation-board").getByLabel(`为“${title}”投票：1 票`), 1, true);
  await shows(page.locator("ovation-board a"), title);
  assert.equal(await styleOf(voteButton(page, "a"), "background-color"), "rgb(255, 255, 0)");
  const inPoll = page.frameLocator("iframe");
  await button(inPoll.locator("body"), "Tea").waitFor();
  assert.equal(await inPoll.locator("html").getAttribute("lang"), "zh-Hans");
  assert.equal(await styleOf(inPoll.locator("#question"), "font-family"), "monospace");
  assert.equal(await styleOf(inPoll.locator("#status"), "color"), "rgb(255, 255, 0)");
  // axe-core takes a clear frame to be on white.
  await checkAccess(page.frames()[1], "a ballot on a dark site", ["color-contrast"]);
  const scheme = () => styleOf(inPoll.locator("html"), "color-scheme");
  assert.equal(await scheme(), "dark");
  await page.evaluate(() => document.body.style.setProperty("--ovation-text", "#111"));
  await eventually(scheme, "light");

  const own = () => [
    document.documentElement.lang,
    document.styleSheets.length,
    document.querySelector("p")?.outerHTML,
  ];
  assert.deepEqual(await page.evaluate(own), ["zh-CN", 1, '<p data-t="mine">Mine</p>']);
  for (const mistake of [/key "gone"/, /no board "nope"/, /BEST/, /needs the attribute poll/]) {
    await eventually(
      () => logged.some((line) => line.startsWith("Ovation:") && mistake.test(line)),
      true,
    );
  }
});

/** @param {import("playwright-core").Locator} element @param {string} property */
function styleOf(element, property) {
  return element.evaluate((it, name) => getComputedStyle(it).getPropertyValue(name), property);
}
