// Fits the shared screen without scrolling, by scaling its stage down and hiding the oldest answers.

const READABLE_SCALE = 0.7;
const MIN_SCALE = 0.25;
const STEP = 0.93;
const stage = document.getElementById("stage");

// Not scrollHeight, which grows while a card is flipping.
const fits = () => stage.offsetHeight <= stage.parentElement.clientHeight;

function shrink(scale, least) {
  stage.style.setProperty("--fit", scale);
  return fits() || scale * STEP < least ? scale : shrink(scale * STEP, least);
}

function fit() {
  const lines = Array.from(stage.querySelectorAll(".so-far > li"));
  for (const line of lines) line.hidden = false;
  const scale = shrink(1, READABLE_SCALE);
  while (lines.length > 1 && !fits()) lines.pop().hidden = true;
  shrink(scale, MIN_SCALE);
}

new MutationObserver(fit).observe(document.getElementById("table"), { childList: true, subtree: true });
new ResizeObserver(fit).observe(stage.parentElement);
