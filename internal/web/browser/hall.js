// A server and a browser for a test. Each page that it opens is also checked for uncaught errors,
// breaches of the content security policy, and subscriptions that could not be shared.
/** @import { BrowserContextOptions, Locator, Page, Route } from "playwright-core" */
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import jsQR from "jsqr";
import { eventually, Site } from "../../../clients/test/site.js";
import { browser, HOST, inFirefox } from "./browser.js";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

// Firefox is driven by WebDriver BiDi, through which Playwright has no touch screen.
const TOUCH = inFirefox ? {} : { hasTouch: true, isMobile: true };

export const PHONE = { viewport: { width: 360, height: 740 }, ...TOUCH };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

/** @typedef {{id: string, options: {id: string}[]}} Poll */
/** @typedef {Awaited<ReturnType<typeof openHall>>} Hall */

/** @param {import("node:test").TestContext} t @param {Record<string, string>} [settings] */
export async function openHall(t, settings = {}) {
  const site = new Site(t);
  Object.assign(site.env, { OVATION_TRUSTED_PROXIES: "127.0.0.1" }, settings);
  let server = await site.start();
  const { host, port, origin: loopback } = new URL(server.url);
  const admin = site.token("producer", "--role", "admin");
  /** @type {string[]} */
  const faults = [];
  t.after(() => assert.deepEqual(faults, []));

  /** @param {string} query @param {object} [variables] @param {string} [token] */
  async function api(query, variables, token = admin, address = "192.0.2.1") {
    const response = await fetch(server.url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Authorization: `Bearer ${token}`,
        "X-Forwarded-For": address,
      },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    assert.equal(errors, undefined);
    return data;
  }

  /** @param {"Poll" | "Coupon" | "Show" | "Board"} kind @param {object} input @param {string} fields */
  async function create(kind, input, fields) {
    const name = kind.toLowerCase();
    const query = `mutation($input: ${kind}CreateInput!) {
      made: ${name}Create(input: $input) { it: ${name} { ${fields} } userErrors { message } } }`;
    const { made } = await api(query, { input });
    assert.deepEqual(made.userErrors, []);
    return made.it;
  }

  /** Returns the token, signed anew with other claims. @param {string} token @param {object} changes */
  function withClaims(token, changes) {
    const [header, payload] = token.split(".");
    const claims = { ...JSON.parse(Buffer.from(payload, "base64url").toString()), ...changes };
    const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
    const signature = createHmac("sha256", String(site.env.OVATION_JWT_SECRET)).update(signed);
    return `${signed}.${signature.digest("base64url")}`;
  }

  /** @param {string} token */
  const expired = (token) => withClaims(token, { iat: 1, exp: 2 });

  /** A browser of its own, with its own storage. @param {BrowserContextOptions} [options] */
  async function device(options) {
    const baseURL = `http://${HOST}:${port}`;
    const context = await browser.newContext({ baseURL, locale: "en-US", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    site.atEnd(() => context.close());
    if (inFirefox) await context.addInitScript(copyBodiesToHeader);
    context.on("page", (page) => reportFaults(page, faults));
    return context.newPage();
  }

  return {
    site,
    admin,
    api,
    device,
    withClaims,
    expired,
    loopback,
    stop: () => server.stop(),
    async start() {
      server = await site.start(host);
    },
    /** @param {string} path @param {BrowserContextOptions} [options] */
    async open(path, options) {
      const page = await device(options);
      await page.goto(path);
      return page;
    },
    /**
     * Runs a mutation that takes an id, and checks that it is not refused.
     * @param {string} name @param {string} id @param {string} [more] Its other arguments.
     */
    async change(name, id, more = "", token = admin) {
      const query = `mutation($id: ID!) { it: ${name}(id: $id ${more}) { userErrors { message } } }`;
      assert.deepEqual((await api(query, { id }, token)).it.userErrors, []);
    },
    /** @param {"votesVoid" | "votesRestore"} name @param {object} filter It must match one vote. */
    async changeVote(name, filter) {
      const query = `mutation($filter: VoteFilter!) {
        it: ${name}(filter: $filter, atMost: 1, reason: "Test") { count } }`;
      assert.equal((await api(query, { filter })).it.count, 1);
    },
    /** @param {string} userId */
    async revoke(userId) {
      const query =
        "mutation($userId: ID!) { tokensRevoke(userId: $userId) { userErrors { code } } }";
      assert.deepEqual((await api(query, { userId })).tokensRevoke.userErrors, []);
    },
    /**
     * From now on the server sees the token as expired, and a test need not wait for that.
     * @param {Page} page @param {string} token
     */
    expire(page, token) {
      const authorization = `Bearer ${expired(token)}`;
      return page.context().route("**/graphql", (route) => {
        const headers = route.request().headers();
        if (headers.authorization !== `Bearer ${token}`) return route.fallback();
        return route.continue({ headers: { ...headers, authorization } });
      });
    },
    /** Has the server run a request, and drops its reply. @param {Route} route */
    async loseReply(route) {
      const { query, variables } = JSON.parse(bodyOf(route));
      await api(query, variables, route.request().headers().authorization?.split(" ")[1]);
      await route.abort();
    },
    /** @param {object} [input] @returns {Promise<Poll>} */
    poll(input) {
      const options = ["Tea", "Coffee", "Water"].map((label) => ({ label }));
      const usual = { question: "Which drink?", options, allowGuests: true };
      return create("Poll", { ...usual, ...input }, "id options { id }");
    },
    /** @param {Poll[]} polls @param {object} [input] @returns {Promise<{id: string, code: string}>} */
    show(polls, input) {
      const usual = { title: "Spring gala", code: "GALA", pollIds: polls.map(({ id }) => id) };
      return create("Show", { ...usual, ...input }, "id code");
    },
    /** @param {{id: string}} show @param {Poll | null} poll */
    present(show, poll) {
      return this.change("showPresent", show.id, `pollId: ${JSON.stringify(poll?.id ?? null)}`);
    },
    /** @param {object} [input] */
    coupon(input) {
      const usual = { name: "Cake", currency: "USD", amountOff: "2.50", totalCount: 5 };
      const endsAt = new Date(Date.now() + 86_400_000);
      return create("Coupon", { ...usual, endsAt, listed: true, ...input }, "id");
    },
    /** @param {string} id A coupon's. @param {number} count @returns {Promise<string[]>} */
    async codes(id, count) {
      const query = `mutation($id: ID!, $count: Int!) {
        couponCodesCreate(id: $id, count: $count, idempotencyKey: "1") { codes } }`;
      return (await api(query, { id, count })).couponCodesCreate.codes;
    },
    /** @param {object} [rules] @returns {Promise<string>} Its id. */
    async board(rules) {
      return (await create("Board", { title: "Ideas", ...rules }, "id")).id;
    },
    /** @param {string} title @param {object} [input] @returns {Promise<string>} */
    async article(title, input, token = admin) {
      const query =
        "mutation($in: ArticlePostInput!) { articlePost(input: $in) { article { id } } }";
      const link = `https://example.com/${encodeURIComponent(title)}`;
      return (await api(query, { in: { title, link, ...input } }, token)).articlePost.article.id;
    },
    /** Casts a new guest's ballot for each position. @param {Poll} poll @param {number[]} positions */
    async cast({ id, options }, positions, address = "192.0.2.1") {
      const query =
        "mutation($id: ID!, $o: ID!) { pollVote(id: $id, optionIds: [$o]) { ballot { id } } }";
      for (const position of positions) {
        const { token } = (await api("mutation { guestSignIn { token } }")).guestSignIn;
        assert((await api(query, { id, o: options[position].id }, token, address)).pollVote.ballot);
      }
    },
    /** @param {Poll} poll @returns {Promise<number[]>} */
    async counts({ id }) {
      const { poll } = await api("query($id: ID!) { poll(id: $id) { options { votes } } }", { id });
      return poll.options.map((/** @type {{votes: number}} */ option) => option.votes);
    },
  };
}

/** @param {Page} page @param {string[]} faults */
function reportFaults(page, faults) {
  page.on("pageerror", (error) => {
    // Firefox reports a lost socket as it does an uncaught error.
    if (!/connection to (the server at )?ws:/.test(error.message)) faults.push(String(error.stack));
  });
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/i.test(message.text())) faults.push(message.text());
  });
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      if (/subscription.*viewer/s.test(String(payload))) faults.push(`not shared: ${payload}`);
    }),
  );
}

/** Waits until the visible elements have these texts. @param {Locator} elements @param {string[]} texts */
export function shows(elements, ...texts) {
  const read = async () => {
    // The page may be loading anew.
    const seen = await elements
      .filter({ visible: true })
      .allInnerTexts()
      .catch((error) => [String(error)]);
    return seen.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean);
  };
  return eventually(read, texts);
}

/** @param {Page | Locator} within @param {string | RegExp} name */
export function button(within, name) {
  return within.getByRole("button", { name, exact: true });
}

/** Taps, or clicks where there is no touch screen. @param {Locator} element */
export function press(element) {
  return inFirefox ? element.click() : element.tap();
}

/** Runs in the page. Firefox does not show Playwright a request's body. */
function copyBodiesToHeader() {
  const send = window.fetch;
  window.fetch = (url, options) => {
    const headers = new Headers(options?.headers);
    headers.set("x-body", encodeURIComponent(String(options?.body)));
    return send(url, { ...options, headers });
  };
}

/** @param {Route} route */
export function bodyOf(route) {
  const request = route.request();
  return request.postData() ?? decodeURIComponent(request.headers()["x-body"] ?? "");
}

/**
 * Returns a function that counts the requests since now that name a field.
 * @param {Page} page @param {string} field
 */
export async function countRequests(page, field) {
  let count = 0;
  await intercept(page, field, (route) => {
    count++;
    return route.fallback();
  });
  return async () => {
    // Whatever the page has begun to send is ahead of this request.
    await page.evaluate(() => fetch("/graphql", { method: "POST" }).then(({ status }) => status));
    return count;
  };
}

/**
 * Gives handle the requests that name a field, until the returned function is called.
 * @param {Page} page @param {string} field @param {(route: Route) => unknown} handle
 */
export async function intercept(page, field, handle) {
  let active = true;
  await page.route("**/graphql", (route) =>
    active && bodyOf(route).includes(field) ? handle(route) : route.fallback(),
  );
  return () => {
    active = false;
  };
}

/** Opens another tab of the same browser. @param {Page} page @param {string} path */
export async function newTab(page, path) {
  const tab = await page.context().newPage();
  await tab.goto(path);
  return tab;
}

/** @param {Locator} element @returns {Promise<[number, number]>} */
export async function centreOf(element) {
  await element.scrollIntoViewIfNeeded();
  const box = await element.boundingBox();
  assert(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/**
 * Stops the page's timers, so that what lasts a moment lasts until the test runs the clock.
 * @param {Page} page One with an installed clock.
 */
export async function stopClock(page) {
  // A time that has passed meanwhile is refused, so this leaves a slow machine some room.
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
}

/** Returns the link that a scoreboard's QR code holds. @param {Page} page */
export async function scanQRCode(page) {
  const size = 200;
  await page.locator("#qr").waitFor();
  const pixels = await page.locator("#qr").evaluate(async (element, size) => {
    const image = /** @type {HTMLImageElement} */ (element);
    await image.decode();
    const canvas = new OffscreenCanvas(size, size).getContext("2d");
    canvas?.drawImage(image, 0, 0, size, size);
    return canvas?.getImageData(0, 0, size, size).data.join();
  }, size);
  const code = jsQR(new Uint8ClampedArray(JSON.parse(`[${pixels}]`)), size, size);
  assert(code);
  return code.data;
}
