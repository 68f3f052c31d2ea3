// Makes a name smaller when it is too wide for a heading or a card, so that it can be read whole.

const MIN_SCALE = 0.4;
const SLACK = 0.96;

export function fitNames(within) {
  const names = Array.from(within.querySelectorAll(":is(h1, .caption, .target, .unmasked, .cover, .names, .podium, .holders) bdi"));
  for (const name of names) name.style.fontSize = "";
  // All are measured before any is changed, which takes one layout.
  const scales = names.map((name) => name.clientWidth / name.scrollWidth);
  for (const [place, scale] of scales.entries()) {
    if (scale < 1) names[place].style.fontSize = `${Math.max(MIN_SCALE, scale * SLACK)}em`;
  }
}

fitNames(document);
addEventListener("resize", () => fitNames(document));
// A name inside a closed <details> has no width to measure.
document.addEventListener("toggle", ({ target }) => fitNames(target), true);
