// Saves the server's exports as files. A link could not carry the token, which must stay out of URLs.
import { onPress } from "../lib/action.js";
import { ApiError, tokenGuard } from "../lib/api.js";
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { staff } from "./staff.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSONL" };
// The browser reads the file some time after the click, with no event for it, so its URL is revoked on a timer.
const KEEP_FILE_MS = 60_000;

/** @param {string[]} kinds Such as votes. @param {Record<string, string>} [of] Such as {poll: id}. */
export function offerDownloads(kinds, of = {}) {
  byId("files").replaceChildren(...kinds.map((records) => fileRow(records, () => of)));
  showOnly({ downloads: true });
}

/** @param {string} records @param {() => Record<string, string>} of Returns the export's parameters, at each press. */
export function fileRow(records, of) {
  const name = t(`records.${records}`);
  const status = h("span", { class: "row muted", role: "status" });
  let running = new AbortController();
  const cancel = h("button", { type: "button", class: "small" }, t("action.cancel"));
  onPress(cancel, () => running.abort());

  const buttons = Object.entries(FORMATS).map(([format, label]) => {
    const spoken = t("download.as", { records: name, format: label });
    const button = h("button", { type: "button", class: "small", "aria-label": spoken }, label);
    onPress(button, async () => {
      running.abort();
      const mine = new AbortController();
      running = mine;
      status.replaceChildren(t("download.running"), cancel);
      try {
        const query = new URLSearchParams({ ...of(), format });
        saveFile(...(await download(`/export/${records}?${query}`, mine.signal)));
      } catch (error) {
        if (!mine.signal.aborted) throw error;
      } finally {
        if (running === mine) status.replaceChildren();
      }
    });
    return button;
  });
  return h(
    "li",
    {},
    h("div", { class: "row" }, name, status),
    h("p", { class: "row" }, ...buttons),
  );
}

/** Saves a secret poll's list byte for byte, since a byte order mark would change its digest. @param {string} id */
export async function saveBallots(id) {
  const [content, name] = await download(`/polls/${id}/ballots.csv`);
  saveExactly(content, name || "ballots.csv");
}

/**
 * Returns the file and its name, once the whole of it has come.
 * @param {string} path @param {AbortSignal} [signal] @returns {Promise<[Blob, string]>}
 */
async function download(path, signal) {
  const { token } = staff;
  // The page is about to load anew as someone else.
  if (!tokenGuard.allows(token)) return new Promise(() => {});
  const cutOff = () => Promise.reject(new ApiError("CUT_OFF", "the file did not arrive"));
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, { headers, signal }).catch(cutOff);
  if (!response.ok) {
    const [{ message, extensions }] = (await response.json().catch(cutOff)).errors;
    if (extensions.code === "UNAUTHENTICATED") tokenGuard.refused(token);
    throw new ApiError(extensions.code, message, extensions.retryAfterSeconds);
  }
  return [await response.blob().catch(cutOff), nameIn(response.headers)];
}

/** A name that is not ASCII comes in filename*, and filename then has only a fallback. @param {Headers} headers */
function nameIn(headers) {
  const header = headers.get("Content-Disposition") ?? "";
  const encoded = header.match(/filename\*=utf-8''([^;]+)/i)?.[1];
  return encoded ? decodeURIComponent(encoded) : (header.match(/filename="?([^";]+)/)?.[1] ?? "");
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  // Without a byte order mark, Excel does not read a CSV file as UTF-8.
  const file = name.endsWith(".csv")
    ? new Blob(["\ufeff", content], { type: "text/csv" })
    : content;
  saveExactly(file, name);
}

/** @param {Blob} file @param {string} name */
function saveExactly(file, name) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
