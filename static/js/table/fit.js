// Fits the shared screen without scrolling: it scales the heading, the pad and the stage, and gives the round's log what is left.

import { fitNames } from "./names.js";

// Of the window's height
const HEADING_SHARE = 0.15;
const PAD_SHARE = 0.17;
const READABLE_SCALE = 0.75;
const SMALL_SCALE = 0.6;
const MIN_SCALE = 0.25;
const PRECISION = 1 / 32;
const MAX_LINES = 12;
const byId = (id) => document.getElementById(id);
const stage = byId("stage");
const fittedSizes = new WeakMap();

// Not scrollHeight, which grows while a card is flipping.
const fits = () => stage.offsetHeight <= stage.parentElement.clientHeight;

// Sets a property to the largest scale at which `isDone` holds, and returns whether there is one.
function scale(element, property, least, isDone) {
  const works = (value) => {
    element.style.setProperty(property, value);
    return isDone();
  };
  if (works(1)) return true;
  if (!works(least)) return false;
  for (let most = 1; most - least > PRECISION; ) {
    const middle = (least + most) / 2;
    if (works(middle)) least = middle;
    else most = middle;
  }
  return works(least);
}

// What would be too small to read gets the class `tight`, for the stylesheet to lay it out in less room.
function fitPart(element, least, isSmallEnough) {
  const isDone = () => {
    fitNames(element);
    return isSmallEnough();
  };
  element.classList.remove("tight");
  if (scale(element, "--fit", READABLE_SCALE, isDone)) return;
  element.classList.add("tight");
  scale(element, "--fit", least, isDone);
}

function fitHeight(element, share) {
  fitPart(element, SMALL_SCALE, () => element.offsetHeight <= innerHeight * share);
}

// The newest lines stay, and at the reveal those with a verdict.
function fitLog(log) {
  const stamped = (line) => line.querySelectorAll(".stamp").length + line.querySelectorAll("[data-new]").length;
  const lines = Array.from(log.children).sort((a, b) => stamped(b) - stamped(a));
  const keep = (count) => {
    for (const [place, line] of lines.entries()) line.hidden = place >= count;
    log.dataset.more = lines.length - count;
  };
  let count = Math.min(lines.length, MAX_LINES);
  keep(count);
  stage.style.setProperty("--log", READABLE_SCALE);
  while (count > 1 && !fits()) keep(--count);
  if (scale(stage, "--log", SMALL_SCALE, fits)) return;
  keep(0);
  scale(stage, "--log", MIN_SCALE, fits);
}

function fitStage() {
  const log = stage.querySelector(".so-far");
  byId("story").hidden = Boolean(log);
  fitPart(stage, MIN_SCALE, fits);
  byId("story").hidden = false;
  if (log) fitLog(log);
}

// Fitting takes many layouts, so a part is left alone until it is replaced or its size changes.
function fitIfChanged(element, fitElement) {
  const size = () => [innerWidth, innerHeight, element.offsetWidth, element.offsetHeight].join();
  if (fittedSizes.get(element) === size()) return;
  fitElement(element);
  fittedSizes.set(element, size());
}

function fit() {
  fitIfChanged(byId("status"), (heading) => fitHeight(heading, HEADING_SHARE));
  fitIfChanged(byId("pad"), (pad) => fitHeight(pad, PAD_SHARE));
  fitIfChanged(stage, fitStage);
}

new MutationObserver((changes) => {
  if (changes.some(({ target }) => stage.contains(target))) fittedSizes.delete(stage);
  fit();
}).observe(byId("table"), { childList: true, subtree: true });
new ResizeObserver(fit).observe(stage.parentElement);
