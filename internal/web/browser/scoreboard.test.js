import assert from "node:assert/strict";
import { test } from "node:test";
import jsQR from "jsqr";
import { openHall, PROJECTOR, shows } from "./hall.js";

const LOST = "Connection lost. Reconnecting…";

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

  await hall.api("mutation($id: ID!) { pollClose(id: $id) { poll { id } } }", { id: poll.id });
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
  const page = await hall.open(`/admin#token=${hall.admin}`, PROJECTOR);
  await shows(page.locator(".votes"), "1", "0", "0");

  const path = `/polls/${poll.id}/scoreboard`;
  await page.goto(path);
  await shows(
    page.locator("#withheld"),
    "The results are hidden until the organizer reveals them.",
  );
  await shows(page.locator(".label"), "Tea", "Coffee", "Water");
  await shows(page.locator(".votes"));

  await page.goto(`${path}?transparent#token=${hall.site.token("overlay", "--role", "observer")}`);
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
  assert.equal(code?.data, page.url().replace("/scoreboard", ""));

  await page.goto(`${hall.loopback}/polls/${poll.id}/scoreboard`);
  await shows(page.locator("#unreachable code"), `OVATION_ADDR=:${new URL(hall.loopback).port}`);
  assert(await page.locator("#qr").isHidden());
});
