// The reader's place, kept in the history entry so that Back and a reload return to it.

const SCROLL_PAUSE_MS = 300;
// Parts above the place may still be loading when the page first becomes tall enough.
const LATE_PARTS_MS = 2000;

/** @param {string} name @returns {any} */
export function readPlace(name) {
  return history.state?.[name];
}

/** @param {string} name @param {unknown} value */
export function savePlace(name, value) {
  history.replaceState({ ...history.state, [name]: value }, "");
}

/**
 * A browser gives up scrolling to a place before lists that come from the API have their height.
 * @param {() => boolean} scroll Returns whether it has got there.
 */
function keepScrolling(scroll) {
  const growth = new ResizeObserver(() => {
    if (scroll()) setTimeout(() => growth.disconnect(), LATE_PARTS_MS);
  });
  growth.observe(document.body);
  for (const input of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(input, () => growth.disconnect(), { once: true, passive: true });
  }
}

const saveScroll = () => savePlace("scroll", scrollY);
let scrollTimer = 0;
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = window.setTimeout(saveScroll, SCROLL_PAUSE_MS);
});
addEventListener("click", saveScroll, true);

const top = readPlace("scroll");
const section = location.hash && document.getElementById(location.hash.slice(1));
if (top) {
  keepScrolling(() => {
    scrollTo({ top });
    return scrollY >= top - 1;
  });
} else if (section) {
  keepScrolling(() => {
    section.scrollIntoView();
    return scrollY > 0;
  });
}
