// Tells the host how tall the frame must be. Such a frame never scrolls, so its top may be far out of view.

const DIALOG_MARGIN_PX = 48;

/**
 * Reports whenever the content's height changes, and returns a function that reports now.
 * @param {(message: import("../embed/messages.js").ToHost) => void} post
 */
export function fitContent(post) {
  const root = document.documentElement;
  const sizes = new ResizeObserver(report);

  function report() {
    const dialog = document.querySelector("dialog[open]");
    const room = dialog ? dialog.getBoundingClientRect().bottom + DIALOG_MARGIN_PX : 0;
    const height = Math.ceil(Math.max(root.getBoundingClientRect().height, room));
    // A page that is still loading leaves the frame as tall as the last one made it.
    if (height === 0) return;
    post({
      type: "fit",
      height,
      title: document.title,
      scheme: getComputedStyle(root).colorScheme,
    });
  }

  sizes.observe(root);
  new MutationObserver((changes) => {
    for (const { target } of changes) if (target instanceof Element) sizes.observe(target);
    report();
  }).observe(root, { subtree: true, attributeFilter: ["open"] });
  // Messages and dialogs appear beside the last press, where the visitor is looking.
  addEventListener("click", notePress, true);
  return report;
}

/** @param {Event} click */
function notePress({ target }) {
  if (!(target instanceof Element) || target.closest("dialog, .messages")) return;
  const { top } = target.getBoundingClientRect();
  document.documentElement.style.setProperty("--pressed", `${top}px`);
}
