// Nobody can scroll a TV. So what is on its stage is made smaller until it fits, and the oldest answers give way.

const READABLE = 0.7;
const SMALLEST = 0.25;
const STEP = 0.93;
const stage = document.getElementById("stage");

// By layout and not by scrolling size, which a card in the middle of turning would add to.
const fits = () => stage.offsetHeight <= stage.parentElement.clientHeight;

function shrink(scale, least) {
  stage.style.setProperty("--fit", scale);
  return fits() || scale * STEP < least ? scale : shrink(scale * STEP, least);
}

function fit() {
  const lines = Array.from(stage.querySelectorAll(".so-far > li"));
  for (const line of lines) line.hidden = false;
  const scale = shrink(1, READABLE);
  while (lines.length > 1 && !fits()) lines.pop().hidden = true;
  shrink(scale, SMALLEST);
}

new MutationObserver(fit).observe(document.getElementById("table"), { childList: true, subtree: true });
new ResizeObserver(fit).observe(stage.parentElement);
