import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { openHall, PROJECTOR, scanQRCode, shows, stopClock } from "./hall.js";

const LOST = "Connection lost. This page may be out of date. Reconnecting…";

test("the server restarts under an open scoreboard, which ends on the true count", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.cast(poll, [0, 1]);
  const page = await hall.open(`/polls/${poll.id}/scoreboard`, PROJECTOR);
  await shows(page.locator("#total"), "2");

  await hall.stop();
  await shows(page.locator("#connection"), LOST);
  await hall.start();
  await hall.cast(poll, [0, 1, 2]);
  await shows(page.locator(".votes"), "2", "2", "1");
  await shows(page.locator("#connection"));

  await hall.change("pollClose", poll.id);
  await shows(page.locator("#verdict"), "A tie: Tea and Coffee");
  await shows(page.locator("#invitation"));
});

test("a connection that falls silent is noticed and replaced", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const page = await hall.device(PROJECTOR);
  await page.clock.install();
  let sockets = 0;
  let silenced = 0;
  await page.routeWebSocket("**/graphql", (socket) => {
    const number = ++sockets;
    socket.connectToServer().onMessage((message) => number > silenced && socket.send(message));
  });
  await page.goto(`/polls/${poll.id}/scoreboard`);
  await shows(page.locator("#total"), "0");

  silenced = sockets;
  await hall.cast(poll, [0]);
  await page.clock.runFor(18_000);
  await shows(page.locator("#total"), "1");
  assert(sockets > silenced);
});

test("hidden results stay off the wall in an admin's browser, unless the link has a token", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ resultsVisibility: "HIDDEN" });
  await hall.cast(poll, [2]);
  const page = await hall.open(`/polls/${poll.id}#token=${hall.admin}`, PROJECTOR);
  await shows(page.locator(".votes"), "1", "0", "0");

  const path = `/polls/${poll.id}/scoreboard`;
  await page.goto(path);
  await shows(
    page.locator("#withheld"),
    "The results are hidden until the organizer reveals them.",
  );
  await shows(page.locator(".label"), "Tea", "Coffee", "Water");
  await shows(page.locator(".votes"));

  await page.goto(`${path}?transparent#token=${hall.site.token("overlay", "--role", "display")}`);
  await shows(page.locator(".votes"), "1", "0", "0");
  assert(page.url().endsWith(`${path}?transparent`));
  const ground = await page.evaluate(
    () => getComputedStyle(document.documentElement).backgroundColor,
  );
  assert.equal(ground, "rgba(0, 0, 0, 0)");
});

test("the QR code leads to the ballot, and gives way to advice on loopback", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const page = await hall.open(`/polls/${poll.id}/scoreboard`, PROJECTOR);
  assert.equal(await scanQRCode(page), page.url().replace("/scoreboard", ""));

  await page.goto(`${hall.loopback}/polls/${poll.id}/scoreboard`);
  await shows(page.locator("#unreachable code"), `OVATION_ADDR=:${new URL(hall.loopback).port}`);
  assert(await page.locator("#qr").isHidden());
});

test("an option that cannot win is listed last, and is never named the winner", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({
    options: [{ label: "Abstain", canWin: false }, { label: "Yes" }],
  });
  await hall.cast(poll, [0, 0]);
  await hall.change("pollClose", poll.id);
  const page = await hall.open(`/polls/${poll.id}/scoreboard`, PROJECTOR);
  await shows(page.locator("#verdict, .won"), "No option has won");

  await hall.change("pollOpen", poll.id);
  await hall.cast(poll, [1]);
  await hall.change("pollClose", poll.id);
  await shows(page.locator("#verdict, .label, .votes"), "Winner: Yes", "Yes", "1", "Abstain", "2");
});

const CHINESE = "关于增加年度预算用于社区图书馆扩建与儿童阅读推广活动的提案";
const ENGLISH = "Increase the annual budget of the community library for";
/** @param {number} count @param {string} stem */
const labelsOf = (count, stem) => Array.from({ length: count }, (_, i) => `${stem} ${i + 1}`);

/**
 * Returns each element's text and size, and whether all of the text is on the screen and in its box.
 * @param {import("playwright-core").Locator} elements
 */
function measure(elements) {
  return elements.evaluateAll((all) =>
    all.map((element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const text = range.getBoundingClientRect();
      const box = element.closest("#board, header")?.getBoundingClientRect() ?? new DOMRect();
      const slack = text.height / 4;
      const inBox = text.right <= box.right + 1 && text.bottom <= box.bottom + slack;
      const uncut = element.scrollWidth <= element.clientWidth + 1;
      return {
        text: element.textContent,
        size: Number.parseFloat(getComputedStyle(element).fontSize),
        whole: inBox && uncut && text.bottom <= innerHeight,
      };
    }),
  );
}

for (const { name, locale, question, labels, winners } of [
  { name: "a long Chinese winner", locale: "zh-CN", labels: labelsOf(2, CHINESE), winners: [1] },
  { name: "nine options that begin alike", labels: labelsOf(9, ENGLISH), winners: [8] },
  { name: "a tie of long labels", labels: labelsOf(40, ENGLISH), winners: [3, 20, 39] },
  { name: "a tie of six", labels: labelsOf(40, ENGLISH), winners: [0, 1, 2, 3, 4, 39] },
  {
    name: "40 options under a long Chinese question",
    locale: "zh-CN",
    question: CHINESE.repeat(5).slice(0, 139),
    labels: labelsOf(40, CHINESE),
    winners: [5, 6],
  },
]) {
  test(`a hall can read ${name}`, async (t) => {
    const hall = await openHall(t);
    const options = labels.map((label) => ({ label }));
    const poll = await hall.poll({ question: question ?? "Which motion?", options });
    await hall.cast(poll, winners);
    const page = await hall.device({ ...PROJECTOR, locale: locale ?? "en-US" });
    await page.clock.install();
    await page.goto(`/polls/${poll.id}/scoreboard`);
    await page.locator("#bars li").first().waitFor();
    await stopClock(page);
    await hall.change("pollClose", poll.id);
    await page.locator(".won").first().waitFor();
    await page.evaluate(() => document.getAnimations().map((slide) => slide.finish()));

    const bars = await measure(page.locator("#bars .label"));
    assert(bars.length >= Math.min(labels.length, 9));
    assert.deepEqual(
      bars.filter(({ size, whole }) => size < 18 || !whole),
      [],
    );
    const readable = [...bars, ...(await measure(page.locator("#verdict bdi")))]
      .filter(({ size, whole }) => size >= 24 && whole)
      .map(({ text }) => text);
    for (const position of winners) assert(readable.includes(labels[position]), labels[position]);
  });
}

test("options that do not fit take turns", async (t) => {
  const hall = await openHall(t);
  const labels = labelsOf(60, `${ENGLISH} ${ENGLISH}`);
  const poll = await hall.poll({ options: labels.map((label) => ({ label })) });
  const page = await hall.device(PROJECTOR);
  await page.clock.install();
  await page.goto(`/polls/${poll.id}/scoreboard`);
  await page.getByText(/^Options \d+ to \d+ of 60$/).waitFor();
  const seen = new Set();
  await eventually(async () => {
    for (const label of await page.locator("#bars .label").allInnerTexts()) seen.add(label);
    await page.clock.fastForward(8000);
    return seen.size;
  }, labels.length);
});

test("a direction mark in one label of a tie leaves the other alone", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ options: [{ label: "Tea\u2069\u202E!" }, { label: "Coffee" }] });
  await hall.cast(poll, [0, 1]);
  await hall.change("pollClose", poll.id);
  const page = await hall.open(`/polls/${poll.id}/scoreboard`, PROJECTOR);
  const [first, last] = await page
    .locator("#verdict bdi", { hasText: "Coffee" })
    .evaluate((label) =>
      [0, 5].map((position) => {
        const range = document.createRange();
        range.setStart(/** @type {Node} */ (label.firstChild), position);
        range.setEnd(/** @type {Node} */ (label.firstChild), position + 1);
        return range.getBoundingClientRect().left;
      }),
    );
  assert(first < last);
});

test("a QR code that fails to load is asked for again", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const page = await hall.device(PROJECTOR);
  let requests = 0;
  await page.route("**/qr.svg?*", (route) => (++requests === 1 ? route.abort() : route.continue()));
  await page.goto(`/polls/${poll.id}/scoreboard`);
  await eventually(() => requests > 1, true);
  assert.equal(await scanQRCode(page), page.url().replace("/scoreboard", ""));
});

test("the winners get a whole turn, however late in a turn the poll closes", async (t) => {
  const hall = await openHall(t);
  const labels = labelsOf(40, `${ENGLISH} ${ENGLISH}`);
  const poll = await hall.poll({ options: labels.map((label) => ({ label })) });
  await hall.cast(poll, [39]);
  const page = await hall.device(PROJECTOR);
  await page.clock.install();
  await page.goto(`/polls/${poll.id}/scoreboard`);
  const places = page.locator("#more");
  await page.getByText(/^Options \d+ to \d+ of 40$/).waitFor();
  await stopClock(page);
  const before = await places.innerText();
  while ((await places.innerText()) === before) await page.clock.runFor(500);
  await page.clock.runFor(6500);

  await hall.change("pollClose", poll.id);
  await page.locator(".won").waitFor();
  await page.clock.runFor(7500);
  assert.match(await places.innerText(), /^Options 1 to/);
  await page.clock.runFor(1000);
  assert.doesNotMatch(await places.innerText(), /^Options 1 to/);
});

test("a long countdown fits its card", async (t) => {
  const hall = await openHall(t);
  for (const [locale, hours, text] of /** @type {const} */ ([
    ["en-US", 23.5, /^23:\d\d:\d\d$/],
    ["zh-CN", 303.5, /^12天15小时$/],
  ])) {
    const { id } = await hall.poll({ closesAt: new Date(Date.now() + hours * 3_600_000) });
    const page = await hall.open(`/polls/${id}/scoreboard`, { ...PROJECTOR, locale });
    const overflow = await page.getByText(text).evaluate((figure) => {
      const range = document.createRange();
      range.selectNodeContents(figure);
      return range.getBoundingClientRect().width - figure.clientWidth;
    });
    assert(overflow <= 1, `in ${locale} it is ${overflow} px too wide`);
  }
});
