// Sets up a club's members, their passes and their polls, through the API.
/** @import { Hall } from "./hall.js" */
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { PHONE } from "./hall.js";

const labelled = (/** @type {string[]} */ ...labels) => labels.map((label) => ({ label }));

export const MOTION = {
  kind: "MOTION",
  question: "Sell the boat?",
  options: labelled("For", "Against", "Abstain"),
};
export const ELECTION = {
  question: "Who joins the board?",
  options: labelled("Ada", 'Bo, "the Bear"', "Cy", "Di"),
  seats: 2,
  maxChoices: 2,
  secret: true,
  weighted: false,
};

/** @param {Hall} hall @param {{userId: string, name?: string, weight?: string, proxyId?: string}[]} members */
export async function openClub(hall, members) {
  const create = `mutation($members: [MemberInput!]!) {
    rollCreate(input: {name: "Club", members: $members}) { roll { id } } }`;
  const rollId = (await hall.api(create, { members })).rollCreate.roll.id;
  return {
    /** @param {object} input */
    poll: (input) => hall.poll({ allowGuests: false, rollId, ...input }),
    /** @param {string} input A RollUpdateInput. */
    update: (input) => hall.change("rollUpdate", rollId, `input: ${input}`),
    /** @param {string} path @param {string} userId */
    phone: (path, userId) => hall.open(`${path}#token=${hall.site.token(userId)}`, PHONE),
    /** @param {import("./hall.js").Poll} poll @param {string} userId @param {number[]} positions */
    async vote({ id, options }, userId, ...positions) {
      const optionIds = JSON.stringify(positions.map((position) => options[position].id));
      await hall.change("pollVote", id, `optionIds: ${optionIds}`, hall.site.token(userId));
    },
  };
}

/** @param {Hall} hall @param {object} holder @returns {Promise<string>} Its code. */
export async function passFor(hall, holder) {
  const create = `mutation($holder: PassInput!, $key: String!) {
    passesCreate(holders: [$holder], idempotencyKey: $key) { passes { code } userErrors { message } } }`;
  const { passesCreate } = await hall.api(create, { holder, key: randomUUID() });
  assert.deepEqual(passesCreate.userErrors, []);
  return passesCreate.passes[0].code;
}

/** @param {import("playwright-core").Page} page @param {string} code */
export async function typeCode(page, code) {
  await page.getByLabel("Your code").fill(code);
  await page.keyboard.press("Enter");
}
