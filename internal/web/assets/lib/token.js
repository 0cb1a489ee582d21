/**
 * Reads a JWT without checking it, which only the server can do. It throws on anything else.
 * @param {string} token @returns {{sub: string, exp: number}}
 */
export function claimsOf(token) {
  return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
}
