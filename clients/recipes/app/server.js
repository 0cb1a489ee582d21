// The backend of a single-page app. Its sign-in believes any name, and stands in for your own.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { signToken } from "./token.js";

/** @param {Record<string, string | undefined>} settings */
export function app({ OVATION_URL = "http://127.0.0.1:8080", OVATION_JWT_SECRET, BOARD }) {
  if (!OVATION_JWT_SECRET || !BOARD) throw new Error("set OVATION_JWT_SECRET and BOARD");
  /** @type {Map<string | undefined, string>} Each session's user. */
  const users = new Map();
  /** @param {string} name */
  const read = (name) =>
    readFileSync(new URL(name, import.meta.url), "utf8")
      .replaceAll("http://127.0.0.1:8080", OVATION_URL)
      .replaceAll('"REQUESTS"', JSON.stringify(BOARD));

  /** @type {import("node:http").RequestListener} */
  return async (request, response) => {
    const route = `${request.method} ${request.url}`;
    if (route === "GET /ovation-token") {
      const user = users.get(request.headers.cookie?.match(/\bsession=([\w-]+)/)?.[1]);
      response.writeHead(user ? 200 : 204, { "Cache-Control": "no-store" });
      response.end(user && signToken(user, OVATION_JWT_SECRET));
    } else if (route === "POST /sign-in") {
      const session = randomUUID();
      users.set(session, (await text(request)).trim());
      response
        .writeHead(204, { "Set-Cookie": `session=${session}; HttpOnly; SameSite=Strict` })
        .end();
    } else if (route === "GET /page.js") {
      response.writeHead(200, { "Content-Type": "text/javascript" }).end(read("page.js"));
    } else if (route === "GET /") {
      response.writeHead(200, { "Content-Type": "text/html" }).end(read("index.html"));
    } else {
      response.writeHead(404).end();
    }
  };
}

if (process.argv[1] === import.meta.filename) {
  createServer(app(process.env)).listen(3000, "127.0.0.1", () =>
    console.log("http://127.0.0.1:3000"),
  );
}
