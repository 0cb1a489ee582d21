// Another site, on its own origin, that embeds a test's server.
/** @import { RequestListener } from "node:http" */
/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { eventually } from "../../../clients/test/site.js";
import { HOST } from "./browser.js";
import { openHall } from "./hall.js";

/** @param {import("node:test").TestContext} t @param {RequestListener} serve */
export async function listen(t, serve) {
  const server = createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** @param {import("node:test").TestContext} t @param {Record<string, string>} [settings] */
export async function openSite(t, settings) {
  /** @type {Record<string, RequestListener>} By path, or under "*" for any other. */
  const routes = { "*": (_, response) => response.writeHead(404).end() };
  /** @type {RequestListener} */
  const serve = (request, response) => (routes[`${request.url}`] ?? routes["*"])(request, response);
  const origin = await listen(t, serve);
  const hall = await openHall(t, { OVATION_ALLOWED_ORIGINS: `${origin}/`, ...settings });
  const server = hall.loopback.replace("127.0.0.1", HOST);

  /** Serves a page with the script at "/". @param {string} body @param {string} [attributes] The root's. */
  function publish(body, attributes = 'lang="en"') {
    const html = `<!doctype html><html ${attributes}><meta charset="utf-8"><title>A site</title>
      <script type="module" src="${server}/embed.js"></script>${body}`;
    routes["/"] = (_, response) => response.setHeader("Content-Type", "text/html").end(html);
  }

  return {
    hall,
    origin,
    server,
    routes,
    serve,
    publish,
    /** Opens a page in a new browser, and collects the errors in its console. */
    async visit(address = origin, options = {}) {
      const page = await hall.device(options);
      /** @type {string[]} */
      const logged = [];
      page.on("console", (message) => message.type() === "error" && logged.push(message.text()));
      await page.goto(address);
      return { page, logged };
    },
    /** @param {(string | object)[]} items A text is both key and title. @returns {Promise<string>} */
    async board(items, rules = {}) {
      const id = await hall.board({ whoPosts: "MODERATORS", whoVotes: "ANYONE", ...rules });
      const put = `mutation($id: ID!, $items: [ItemInput!]!) {
        articlesPut(board: $id, items: $items) { userErrors { message } } }`;
      const whole = items.map((it) => (typeof it === "string" ? { key: it, title: it } : it));
      assert.deepEqual((await hall.api(put, { id, items: whole })).articlesPut.userErrors, []);
      return id;
    },
    /** @param {string} board @param {string} key @returns {Promise<string>} */
    async idOf(board, key) {
      const query =
        "query($board: ID!, $key: String!) { articles(board: $board, keys: [$key]) { nodes { id } } }";
      return (await hall.api(query, { board, key })).articles.nodes[0].id;
    },
    /** @param {{articleId: string} | {pollId: string}} filter @returns {Promise<string[]>} */
    async voters(filter) {
      const query = "query($filter: VoteFilter!) { votes(filter: $filter) { nodes { voterId } } }";
      const { nodes } = (await hall.api(query, { filter })).votes;
      return nodes.map((/** @type {{voterId: string}} */ vote) => vote.voterId);
    },
  };
}

/** @param {Page} page @param {string} key */
export function voteButton(page, key) {
  return page.locator(`ovation-vote[key="${key}"] .vote`);
}

/** @param {Locator} button @param {number} votes @param {boolean} pressed */
export function stands(button, votes, pressed) {
  const read = () =>
    button.evaluate((it) => [
      it.textContent,
      it.getAttribute("aria-pressed"),
      it.getAttribute("aria-busy"),
    ]);
  return eventually(read, [String(votes), String(pressed), null]);
}

/** Waits until a frame is exactly as tall as the page in it. @param {Locator} frame */
export function fits(frame) {
  const root = frame.contentFrame().locator("html");
  const gap = () =>
    root.evaluate((it) => innerHeight - Math.ceil(it.getBoundingClientRect().height));
  return eventually(gap, 0);
}
