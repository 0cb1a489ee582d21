import { createHmac } from "node:crypto";

/** @param {string} userId @param {string} secret The server's OVATION_JWT_SECRET. */
export function signToken(userId, secret) {
  const now = Math.floor(Date.now() / 1000);
  const signed = [
    { alg: "HS256", typ: "JWT" },
    { sub: userId, iat: now, exp: now + 3600 },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}
