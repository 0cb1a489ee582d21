// Checks that a page can be used on its screen, and by everyone.
/** @import { Frame, Page } from "playwright-core" */
import assert from "node:assert/strict";
import axe from "axe-core";

/**
 * Fails if axe-core finds anything serious, or if the page is wider than its screen.
 * @param {Page | Frame} page @param {string} where @param {string[]} [excused] Rules not to apply.
 */
export async function checkAccess(page, where, excused = []) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => Reflect.get(window, "axe").run());
  const serious = /** @type {import("axe-core").Result[]} */ (violations)
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .filter(({ id }) => !excused.includes(id))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.target} ${node.failureSummary}`));
  assert.deepEqual(serious, [], where);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  const screen = ("page" in page ? page.page() : page).viewportSize();
  // It is less than the window's where a scroll bar takes room, as in Firefox.
  assert.ok(width <= Number(screen?.width), `${where}: the page is ${width} px wide`);
}

/** Tabs to a control and presses a key. @param {import("playwright-core").Locator} control */
export async function useByKeyboard(control, key = "Enter") {
  const { keyboard } = control.page();
  for (let tabs = 0; !(await control.evaluate((it) => it === document.activeElement)); tabs++) {
    assert(tabs < 60, `Tab does not reach ${control}`);
    await keyboard.press("Tab");
  }
  await keyboard.press(key);
}
