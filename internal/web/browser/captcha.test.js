import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { button, intercept, openHall, PHONE, press, shows } from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";
const WIDGETS = {
  turnstile: ["https://challenges.cloudflare.com/turnstile/v0/api.js", "turnstile"],
  hcaptcha: ["https://js.hcaptcha.com/1/api.js", "hcaptcha"],
  recaptcha: ["https://www.google.com/recaptcha/api.js", "grecaptcha"],
};

/**
 * Opens a ballot behind stand-ins for a provider. The widget's answers are "site-key 1", 2 and so on.
 * @param {import("node:test").TestContext} t @param {keyof typeof WIDGETS} provider
 * @param {(answer: string) => boolean} isRight
 */
async function openBallot(t, provider, isRight) {
  /** @type {string[]} */
  const verified = [];
  const siteverify = createServer(async (request, response) => {
    const answer = new URLSearchParams(await text(request)).get("response") ?? "";
    response.end(JSON.stringify({ success: isRight(answer) && !verified.includes(answer) }));
    verified.push(answer);
  }).listen(0, "127.0.0.1");
  t.after(() => siteverify.close());
  await once(siteverify, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (siteverify.address());
  const hall = await openHall(t, {
    OVATION_CAPTCHA_PROVIDER: provider,
    OVATION_CAPTCHA_SITE_KEY: "site-key",
    OVATION_CAPTCHA_SECRET: "secret",
    OVATION_CAPTCHA_VERIFY_URL: `http://127.0.0.1:${port}`,
  });
  const poll = await hall.poll();
  const phone = await hall.device(PHONE);
  await phone.clock.install();
  await phone.goto(`/polls/${poll.id}`);
  const [script, global] = WIDGETS[provider];
  await phone.route(`${script}?*`, (route) => {
    const onload = new URL(route.request().url()).searchParams.get("onload");
    const body = `let answers = 0;
      window.${global} = { render(slot, { sitekey, callback }) {
        slot.innerHTML = "<button>I am human</button>";
        slot.onclick = () => callback(sitekey + " " + ++answers);
      } };
      ${onload}();`;
    return route.fulfill({ contentType: "text/javascript", body });
  });

  /** @param {string} outcome */
  async function vote(outcome) {
    await press(button(phone, "Tea"));
    await press(button(phone, "I am human"));
    await shows(phone.locator("#guidance"), outcome);
  }
  return { hall, poll, phone, verified, vote };
}

for (const provider of /** @type {const} */ (["turnstile", "hcaptcha", "recaptcha"])) {
  test(`a guest fails and then passes a stand-in for ${provider}`, async (t) => {
    const { hall, poll, vote } = await openBallot(t, provider, (answer) => answer === "site-key 2");
    await vote("The check did not pass. Please choose again.");
    await vote(THANKS);
    assert.deepEqual(await hall.counts(poll), [1, 0, 0]);
  });
}

test("a guest passes the check once in a show, even if the poll is replaced during it", async (t) => {
  const { hall, poll, phone, verified, vote } = await openBallot(t, "turnstile", () => true);
  const [second, third] = [
    await hall.poll({ question: "Two?" }),
    await hall.poll({ question: "Three?" }),
  ];
  const show = await hall.show([poll, second, third]);
  await hall.present(show, poll);
  await phone.goto("/s/GALA");
  await press(button(phone, "Water"));
  await button(phone, "I am human").waitFor();
  await hall.present(show, second);
  await shows(
    phone.locator("#toast"),
    "The show moved on before your ballot for “Which drink?” was confirmed.",
  );
  await vote(THANKS);

  await hall.present(show, third);
  await shows(phone.locator("#question"), "Three?");
  await press(button(phone, "Coffee"));
  await shows(phone.locator("#guidance"), THANKS);
  assert.equal(verified.length, 1);
  const counts = await Promise.all([poll, second, third].map(hall.counts));
  assert.deepEqual(counts, [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
  ]);
});

test("an answer that may have been spent is not sent again", async (t) => {
  const { hall, phone, verified, vote } = await openBallot(t, "turnstile", () => true);
  const reconnect = await intercept(phone, "guestSignIn", (route) => {
    reconnect();
    return hall.loseReply(route);
  });
  await vote("The check could not be finished. Please choose again.");
  await vote(THANKS);
  assert.deepEqual(verified, ["site-key 1", "site-key 2"]);
});

test("a script that hangs can be cancelled, and is not waited for without end", async (t) => {
  const { phone } = await openBallot(t, "turnstile", () => true);
  let requests = 0;
  await phone.route(`${WIDGETS.turnstile[0]}?*`, () => void requests++);
  await press(button(phone, "Tea"));
  await press(button(phone, "Cancel"));
  await shows(phone.locator("#guidance"), "Your ballot was not sent. Please choose again.");

  await press(button(phone, "Tea"));
  await eventually(() => requests > 0, true);
  await phone.clock.fastForward(15_000);
  await shows(
    phone.locator("#guidance"),
    "The check could not load. Get online, then choose again.",
  );
});

test("a guest passes the check for a board's first post, and for no vote after it", async (t) => {
  const { hall, phone, verified } = await openBallot(t, "turnstile", (it) => it === "site-key 2");
  const board = await hall.board({ whoPosts: "ANYONE", whoVotes: "ANYONE" });
  await hall.article("Theirs", { board });
  await phone.goto(`/b/${board}`);
  await press(button(phone, "New post"));
  await phone.getByRole("dialog").getByLabel("Title").fill("Mine");
  await press(button(phone, "Post"));
  await press(button(phone, "I am human"));
  await shows(phone.locator("dialog .bad"), "The check did not pass. Please try again.");
  await press(button(phone, "Post"));
  await press(button(phone, "I am human"));
  await shows(phone.locator(".title, .poster"), "Mine", "A guest", "Theirs", "producer");
  await press(button(phone, "1 vote: Theirs"));
  await shows(phone.locator(".vote[aria-pressed=true]"), "1", "2");
  assert.equal(verified.length, 2);
});

test("a guest passes the check in the questions' tab, and for no ballot after it", async (t) => {
  const { hall, poll, phone, verified } = await openBallot(t, "turnstile", () => true);
  const show = await hall.show([poll], { boardId: await hall.board({ whoPosts: "ANYONE" }) });
  await phone.goto("/s/GALA");
  await phone.getByRole("textbox", { name: "Your question" }).fill("Why?");
  await press(button(phone, "Ask"));
  await press(button(phone, "I am human"));
  await shows(phone.locator("#own-questions li"), "Why? Published");
  await hall.present(show, poll);
  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance"), THANKS);
  assert.equal(verified.length, 1);
});
