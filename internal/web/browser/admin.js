// What the console's tests share.
/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */
/** @import { Hall } from "./hall.js" */
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { eventually } from "../../../clients/test/site.js";
import { button, countRequests } from "./hall.js";

const LONGEST_PAUSE_MS = 6000;

/**
 * @param {Hall} hall @param {string} query Such as poll=ID.
 * @param {BrowserContextOptions & {withClock?: boolean}} [options] With a clock, the test can run time on.
 */
export async function openConsole(hall, query, options, token = hall.admin) {
  const { withClock, ...device } = options ?? {};
  const page = await hall.device(device);
  if (withClock) await page.clock.install();
  await page.goto(`/admin?${query}#token=${token}`);
  return { page, dialog: page.getByRole("dialog") };
}

/** Returns a token whose user has a name. @param {Hall} hall */
export function annLee(hall) {
  return hall.withClaims(hall.site.token("ann", "--role", "admin"), { name: "Ann Lee" });
}

/** Returns what admins have done, oldest first, as [action, arguments]. @param {Hall} hall */
export async function logOf(hall) {
  /** @type {{action: string, detail: string}[]} */
  const entries = (await hall.api("{ auditLog(first: 100) { nodes { action detail } } }")).auditLog
    .nodes;
  return entries.reverse().map(({ action, detail }) => [action, JSON.parse(detail)]);
}

/**
 * Presses the dialog's Cancel, and checks that its request is not sent again when its time comes.
 * @param {Page} page One with an installed clock. @param {string} mutation
 */
export async function cancelForGood(page, mutation) {
  const sent = await countRequests(page, mutation);
  await button(page.getByRole("dialog"), "Cancel").click();
  const before = await sent();
  await page.clock.runFor(LONGEST_PAUSE_MS);
  assert.equal(await sent(), before);
}

/** Waits for the sentence beside a field. @param {Locator} field @param {string | RegExp} sentence */
export async function problemIs(field, sentence) {
  await field.and(field.page().locator("[aria-invalid]")).waitFor();
  const note = field.page().locator(`[id="${await field.getAttribute("aria-describedby")}"]`);
  if (typeof sentence === "string") assert.equal(await note.innerText(), sentence);
  else assert.match(await note.innerText(), sentence);
}

/** Waits for a value in a list of settings. @param {Locator} list @param {string} name @param {string} value */
export function settingIs(list, name, value) {
  const entry = list
    .locator("div", { has: list.page().getByText(name, { exact: true }) })
    .locator("dd");
  return eventually(async () => (await entry.innerText()).replace(/\s+/g, " "), value);
}

/** Claims a coupon for a user, and spends it if there is an order. @param {Hall} hall @param {string} id @param {string} userId */
export async function claim(hall, id, userId, orderId = "") {
  const claiming = "mutation($id: ID!) { couponClaim(id: $id) { claim { id } } }";
  const claimId = (await hall.api(claiming, { id }, hall.site.token(userId))).couponClaim.claim.id;
  const order = { claimId, orderId, userId };
  const redeeming = `mutation($claimId: ID!, $orderId: String!, $userId: ID) {
    couponRedeem(claimId: $claimId, orderId: $orderId, userId: $userId, subtotal: {amount: "20", currency: "USD"}) {
      redemption { id } } }`;
  if (orderId) assert((await hall.api(redeeming, order)).couponRedeem.redemption);
  return {
    refund: () =>
      hall.api(
        "mutation($claimId: ID!, $orderId: String!) { couponRefund(claimId: $claimId, orderId: $orderId) { redemption { id } } }",
        { claimId, orderId },
      ),
  };
}

/** @param {Hall} hall @param {object} filter @param {string} reason */
export async function voidVotes(hall, filter, reason, token = hall.admin) {
  const query = `mutation($filter: VoteFilter!, $reason: String!) {
    votesVoid(filter: $filter, atMost: 100, reason: $reason) { count } }`;
  assert((await hall.api(query, { filter, reason }, token)).votesVoid.count > 0);
}

/** Returns its id. @param {Hall} hall @param {object} input @returns {Promise<string>} */
export async function createBoard(hall, input) {
  const query =
    "mutation($input: BoardCreateInput!) { boardCreate(input: $input) { board { id } } }";
  return (await hall.api(query, { input })).boardCreate.board.id;
}

/** @param {Locator} dialog @param {number} number */
export function option(dialog, number) {
  return dialog.getByLabel(`Option ${number}`, { exact: true });
}

/** @param {Locator} dialog */
export function question(dialog) {
  return dialog.getByLabel("Question", { exact: true });
}

/** Unfolds the rest of the form for a new poll. @param {Locator} dialog */
export function unfoldSettings(dialog) {
  return dialog.getByText("More settings").click();
}

/** Fills in a poll of Yes and No that guests may vote in. @param {Locator} dialog @param {string} text */
export async function writePoll(dialog, text) {
  await question(dialog).fill(text);
  await option(dialog, 1).fill("Yes");
  await option(dialog, 2).fill("No");
  await dialog.getByLabel("Anyone with the link").check();
}

/**
 * Spends a code on an order of $27.50, as a shop would.
 * @param {Hall} hall @param {string} code @param {string} userId @param {string} orderId
 */
export async function apply(hall, code, userId, orderId) {
  const applying = `mutation($code: String!, $userId: ID!, $orderId: String!) {
    couponApply(code: $code, userId: $userId, orderId: $orderId, subtotal: {amount: "27.50", currency: "USD"}) {
      redemption { claim { id } } } }`;
  const { claim } = (await hall.api(applying, { code, userId, orderId })).couponApply.redemption;
  const adjusting = `mutation($id: ID!, $orderId: String!, $amount: Decimal!) {
    redemptionAdjust(claimId: $id, orderId: $orderId, subtotal: {amount: $amount, currency: "USD"}, idempotencyKey: "1") {
      redemption { id } } }`;
  return {
    /** @param {string} amount */
    adjust: (amount) => hall.api(adjusting, { id: claim.id, orderId, amount }),
  };
}

/** Presses a button, and returns the text of the file that it saves. @param {Locator} control */
export async function downloadOf(control) {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return readFile(await file.path(), "utf8");
}

/** Unfolds the list of a poll's ballots. @param {Page} page */
export function unfoldVoters(page) {
  return page.getByText("Who voted").click();
}
