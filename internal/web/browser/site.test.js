import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { openHall, PHONE, PROJECTOR } from "./hall.js";

const UPDATE = "mutation($input: SiteInput!) { siteUpdate(input: $input) { site { name } } }";
const NAME = 'Go<b>Conf</b> "27"';

test("every page has the site's name and logo, and can be read in any colour", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll({ listed: true });
  const logoUrl = `${hall.loopback}/assets/logo.svg`;
  const pages = [
    { path: `/polls/${id}`, ready: "#question", screen: PHONE },
    { path: `/polls/${id}/scoreboard`, ready: "#question", screen: PROJECTOR },
    { path: "/", ready: ".badge.open", screen: PHONE },
    { path: `/admin#token=${hall.admin}`, ready: ".badge.open", screen: PROJECTOR },
  ];
  // Each colour is the hardest for its theme.
  for (const [accent, colorScheme] of /** @type {const} */ ([
    ["#ffff00", "light"],
    ["#000080", "dark"],
  ])) {
    await hall.api(UPDATE, { input: { name: NAME, logoUrl, accent } });
    for (const { path, ready, screen } of pages) {
      const page = await hall.open(path, { ...screen, colorScheme });
      await page.locator(ready).first().waitFor();
      assert((await page.title()).endsWith(NAME), path);
      assert.equal(await page.locator(".brand").textContent(), NAME);
      const logo = page.locator(`.brand img[src="${logoUrl}"]`);
      await logo.evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
      const shade = await page.evaluate(() =>
        getComputedStyle(document.body).getPropertyValue("--accent").trim(),
      );
      assert.match(shade, colorScheme === "light" ? /^#(..)\1(00)$/ : /^#(..)\1(?!\1)..$/);
      await checkAccess(page, `${path} in ${accent}`);
    }
  }
});

test("a long name leaves the scoreboard's QR code and address on the screen", async (t) => {
  const hall = await openHall(t);
  await hall.api(UPDATE, { input: { name: "International Gophers Conference Europe 2027" } });
  await hall.show([]);
  const screen = await hall.open("/s/GALA/scoreboard", PROJECTOR);
  await screen.locator("#qr").waitFor();
  const card = await screen.locator("#side").boundingBox();
  assert(card && card.y + card.height <= PROJECTOR.viewport.height);
});
