// Makes a name smaller when it is too wide for a heading or a card, so that it can be read whole.

const MIN_SCALE = 0.5;
const SLACK = 0.96;

export function fitNames(within) {
  for (const name of within.querySelectorAll(":is(h1, .target, .unmasked, .cover, .names) bdi")) {
    name.style.fontSize = "";
    const scale = name.clientWidth / name.scrollWidth;
    if (scale < 1) name.style.fontSize = `${Math.max(MIN_SCALE, scale * SLACK)}em`;
  }
}

fitNames(document);
addEventListener("resize", () => fitNames(document));
// A name inside a closed <details> has no width to measure.
document.addEventListener("toggle", ({ target }) => fitNames(target), true);
