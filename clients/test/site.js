// Starts the built server for a test, and sets up what the recipes work on.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { WebSocket } from "ws";

/** @typedef {import("node:test").TestContext} TestContext */

// The recipes are written for a browser, and Node 20 has no WebSocket.
Object.assign(globalThis, { WebSocket });

const programs = join(import.meta.dirname, "../build");
const outside = Object.entries(process.env).filter(([name]) => !name.startsWith("OVATION_"));

/** One installation. The test's end stops all that it started. */
export class Site {
  /** @type {(() => unknown)[]} */
  #undo = [];
  /** @type {(() => unknown)[]} */
  #clients = [];

  /** @param {TestContext} t */
  constructor(t) {
    const folder = mkdtempSync(join(tmpdir(), "ovation-clients-"));
    /** @type {Record<string, string | undefined>} */
    this.env = {
      ...Object.fromEntries(outside),
      OVATION_DATA_DIR: folder,
      OVATION_JWT_SECRET: "a secret for tests, of 32 bytes or more",
    };
    this.#undo.push(() => rmSync(folder, { recursive: true }));
    t.after(async () => {
      for (const undo of [...this.#clients, ...this.#undo.reverse()]) await undo();
    });
  }

  /**
   * Stops a client ahead of every server, or it would try to come back for ever.
   * @param {() => unknown} stop
   */
  atEnd(stop) {
    this.#clients.push(stop);
  }

  /**
   * Starts a program and waits for a line of its output.
   * @param {string} name
   * @param {string[]} args
   * @param {RegExp} awaited
   */
  async #launch(name, args, awaited) {
    const child = spawn(join(programs, name), args, {
      env: this.env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    const exited = once(child, "exit");
    const stop = async () => {
      child.kill();
      assert.deepEqual(await exited, [0, null]);
    };
    this.#undo.push(stop);
    const lines = [];
    for await (const line of createInterface(child.stdout)) {
      lines.push(line);
      if (awaited.test(line)) return { lines, stop };
    }
    throw new Error(`${name} ended before it was ready`);
  }

  /** Has the site's servers use a private Redis and PostgreSQL. */
  async startRealStores() {
    const { lines } = await this.#launch("runstores", [], /^OVATION_DATABASE_URL=/);
    for (const line of lines) {
      const equals = line.indexOf("=");
      this.env[line.slice(0, equals)] = line.slice(equals + 1);
    }
  }

  async start(address = "127.0.0.1:0") {
    const args = ["--addr", address, "--log-level", "error"];
    const { lines, stop } = await this.#launch("ovation", args, /serving at/);
    const base = new URL(lines.join().split(" ").at(-1) ?? "");
    await eventually(async () => (await fetch(new URL("/readyz", base))).ok, true);
    const restart = () => stop().then(() => this.start(base.host));
    return {
      url: new URL("/graphql", base).href,
      stop,
      restart: /** @type {() => Promise<unknown>} */ (restart),
    };
  }

  /** @param {string} user @param {string[]} flags */
  token(user, ...flags) {
    const args = ["token", "--user", user, ...flags];
    return execFileSync(join(programs, "ovation"), args, { env: this.env }).toString().trim();
  }

  /** @param {string} url @returns {Promise<{id: string, options: {id: string}[]}>} */
  async openPoll(url) {
    const query = `mutation { pollCreate(input: {
      question: "Which?", options: [{label: "A"}, {label: "B"}], resultsVisibility: AFTER_VOTE
    }) { poll { id options { id } } } }`;
    return (await post(url, this.token("admin", "--role", "admin"), query)).pollCreate.poll;
  }
}

/** @param {string} url @param {string} token @param {string} query @param {object} [variables] */
export async function post(url, token, query, variables) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  assert.equal(errors, undefined);
  return data;
}

/** @param {() => unknown} read @param {unknown} wanted */
export async function eventually(read, wanted) {
  const deadline = Date.now() + 30_000;
  let found = await read();
  for (; !isDeepStrictEqual(found, wanted) && Date.now() < deadline; found = await read()) {
    await sleep(10);
  }
  assert.deepEqual(found, wanted);
}
