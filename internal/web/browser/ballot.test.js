import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { button, openHall, PHONE, PROJECTOR, shows } from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";

test("a phone votes as a guest while another tab's scoreboard moves", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const scoreboard = await hall.open(`/polls/${poll.id}/scoreboard`, PROJECTOR);
  await shows(scoreboard.locator(".percent"), "0.0%", "0.0%", "0.0%");

  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  assert.equal(await phone.evaluate(() => isSecureContext), false);
  await button(phone, "Coffee").tap();
  await shows(phone.locator("#guidance"), THANKS);
  await shows(scoreboard.locator(".label"), "Coffee", "Tea", "Water");
  await shows(scoreboard.locator(".percent"), "100.0%", "0.0%", "0.0%");

  await phone.reload();
  await hall.cast(poll, [0, 0, 0]);
  await shows(phone.locator(".label"), "Tea", "Coffee Your choice", "Water");
  await shows(phone.locator(".votes"), "3", "1", "0");
  await shows(phone.locator(".option"));
});

test("a ballot whose reply is lost counts once, even across a reload", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ ballotsPerVoter: 5 });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  const keys = new Set();
  let delivered = 0;
  let losing = true;
  await phone.route("**/graphql", async (route) => {
    const { query, variables } = route.request().postDataJSON();
    if (!query.includes("pollVote")) return route.continue();
    keys.add(variables.key);
    const response = await route.fetch({ url: `${hall.loopback}/graphql` });
    delivered++;
    await (losing ? route.abort() : route.fulfill({ response }));
  });

  await button(phone, "Tea").tap();
  await phone.getByText("Still sending").waitFor();
  await phone.waitForEvent("requestfailed");
  await phone.reload();
  await phone.getByText("Still sending").waitFor();
  losing = false;
  await shows(phone.locator("#again"), "Vote again (4 left)");
  await shows(phone.locator("#guidance"), THANKS);
  assert(delivered >= 4);
  assert.equal(keys.size, 1);
  assert.deepEqual(await hall.counts(poll), [1, 0, 0]);

  await phone.locator("#again").tap();
  await button(phone, "Tea").tap();
  await shows(phone.locator("#again"), "Vote again (3 left)");
  assert.deepEqual(await hall.counts(poll), [2, 0, 0]);
});

test("the keyboard casts a ballot of several choices, which reveals the result", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ maxChoices: 2, resultsVisibility: "AFTER_VOTE" });
  const page = await hall.open(`/polls/${poll.id}`);
  await button(page, "Tea").focus();
  // The third tick is one too many, and is ignored.
  for (const key of ["Space", "Tab", "Space", "Tab", "Space", "Tab", "Enter"]) {
    await page.keyboard.press(key);
  }
  await shows(page.locator(".votes"), "1", "1", "0");
  await shows(page.locator(":focus"), THANKS);
});

test("a voter is told why there is no ballot or no result", async (t) => {
  const hall = await openHall(t);
  const phone = await hall.open("/polls/nothing", PHONE);
  await shows(phone.locator("h1"), "There is no such poll");

  await phone.goto(`/polls/${(await hall.poll({ allowGuests: false })).id}`);
  await phone.getByText("This poll is for signed-in voters.").waitFor();
  assert(await button(phone, "Tea").isDisabled());

  const { id } = await hall.poll({ resultsVisibility: "AFTER_CLOSE" });
  await phone.goto(`/polls/${id}`);
  await button(phone, "Tea").tap();
  await shows(phone.locator("#withheld"), "The results are hidden until the poll closes.");
  await hall.api("mutation($id: ID!) { pollClose(id: $id) { poll { id } } }", { id });
  await shows(phone.locator("#verdict"), "Winner: Tea");

  const late = await hall.poll();
  await phone.goto(`/polls/${late.id}`);
  await phone.route("**/graphql", async (route) => {
    if (route.request().postData()?.includes("pollVote")) {
      await hall.api("mutation($id: ID!) { pollClose(id: $id) { poll { id } } }", { id: late.id });
    }
    await route.continue();
  });
  await button(phone, "Tea").tap();
  await shows(phone.locator("#guidance"), "Voting has closed, so this was not counted.");
});

test("the countdown follows the server on a phone whose clock is wrong", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ closesAt: new Date(Date.now() + 2.5 * 3_600_000) });
  const phone = await hall.device(PHONE);
  await phone.clock.setSystemTime(Date.now() + 5 * 3_600_000);
  await phone.goto(`/polls/${poll.id}`);
  await phone.getByText(/^Closes in 2:2\d:\d\d$/).waitFor();
});

test("a guest's ballot unlocks a coupon, to claim after signing in", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.coupon({ requiresPollId: poll.id });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await button(phone, "Water").tap();
  await shows(phone.locator(".stub, .hint"), "$2.50 off", "Claiming needs a sign-in.");

  await phone.goto(`/polls/${poll.id}#token=${hall.site.token("alice")}`);
  await button(phone, "Claim").tap();
  await shows(phone.locator(".stock, .ticket button"), "4 of 5 left", "Claimed");
  // Signing in gives this browser no second ballot.
  await shows(phone.locator(".option"));
});

test("a browser that blocks storage can vote", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.device(PHONE);
  await phone.addInitScript(() => {
    const get = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await phone.goto(`/polls/${poll.id}`);
  await button(phone, "Tea").tap();
  await shows(phone.locator("#guidance"), THANKS);
});

for (const [provider, script, global] of [
  ["turnstile", "https://challenges.cloudflare.com/turnstile/v0/api.js", "turnstile"],
  ["hcaptcha", "https://js.hcaptcha.com/1/api.js", "hcaptcha"],
  ["recaptcha", "https://www.google.com/recaptcha/api.js", "grecaptcha"],
]) {
  test(`a guest fails and then passes a stand-in for ${provider}`, async (t) => {
    const siteverify = createServer(async (request, response) => {
      const answer = new URLSearchParams(await text(request)).get("response");
      response.end(JSON.stringify({ success: answer === "site-key 2" }));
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
    const phone = await hall.open(`/polls/${poll.id}`, PHONE);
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

    for (const outcome of ["The check did not pass. Please choose again.", THANKS]) {
      await button(phone, "Tea").tap();
      await button(phone, "I am human").tap();
      await shows(phone.locator("#guidance"), outcome);
    }
    assert.deepEqual(await hall.counts(poll), [1, 0, 0]);
  });
}
