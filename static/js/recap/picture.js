// Draws the top of the recap as a picture. It reads only the page, so it holds nothing that its reader may not see.
// Each part is a block: a height, and a function that draws it centred below a point.

import { textBlock } from "./canvas-text.js";

const WIDTH = 1080;
const MARGIN = 60;
const GAP = 20;
const INNER = WIDTH - 2 * MARGIN;
const PLINTH_HEIGHTS = { "step-1": 260, "step-2": 210, "step-3": 165 };
const RAYS = 30;

const hero = document.querySelector(".finish");
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const token = (name) => getComputedStyle(hero).getPropertyValue(name).trim();
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const drawings = new Map();
let context;

async function loadDrawing(face) {
  const image = Object.assign(new Image(), { src: getComputedStyle(face).backgroundImage.match(/url\("?(.*?)"?\)/)[1] });
  await image.decode();
  drawings.set(face, image);
}

const text = (element, style) => element && textBlock(context, element, { colour: "#fff", ...style });
const face = (element, size) => ({ height: size, draw: (x, y) => context.drawImage(drawings.get(element), x - size / 2, y, size, size) });

function column(blocks, gap) {
  const shown = blocks.filter(Boolean);
  return {
    height: sum(shown.map(({ height }) => height + gap)) - gap,
    draw(x, y) {
      for (const block of shown) {
        block.draw(x, y);
        y += block.height + gap;
      }
    },
  };
}

// Blocks side by side, level at the top or at the foot. Each is told the row's height.
function row(blocks, widths, { fromFoot = false } = {}) {
  const height = Math.max(...blocks.map((block) => block.height));
  return {
    height,
    draw(x, y) {
      x -= (sum(widths) + GAP * (blocks.length - 1)) / 2;
      blocks.forEach((block, index) => {
        block.draw(x + widths[index] / 2, fromFoot ? y + height - block.height : y, height);
        x += widths[index] + GAP;
      });
    },
  };
}

// Up to `across` of these elements to a row. `make` is given an element and its width.
function grid(elements, across, width, make) {
  if (!elements.length) return null;
  const each = (width + GAP) / Math.min(across, elements.length) - GAP;
  const rows = [];
  for (let first = 0; first < elements.length; first += across) {
    const cells = elements.slice(first, first + across);
    rows.push(row(cells.map((cell) => make(cell, each)), cells.map(() => each)));
  }
  return column(rows, GAP);
}

// Safari has no roundRect before 16.
function fillRounded(x, y, width, height, colour) {
  const corners = [[x + width, y], [x + width, y + height], [x, y + height], [x, y], [x + width, y]];
  context.beginPath();
  context.moveTo(x + width / 2, y);
  for (let at = 0; at < 4; at++) context.arcTo(...corners[at], ...corners[at + 1], 26);
  context.fillStyle = colour;
  context.fill();
}

function box(inside, width, colour, least = 0) {
  const own = Math.max(least, inside.height + 48);
  return {
    height: own,
    draw(x, y, height = own) {
      fillRounded(x - width / 2, y, width, height, colour);
      inside.draw(x, y + (height - inside.height) / 2);
    },
  };
}

function person(element, width, size, style, below) {
  const name = text(element.querySelector("bdi"), { width, size: Math.max(26, size / 4), ...style });
  return column([face(element.querySelector(".face"), Math.min(size, width)), name, below], 6);
}

function step(element, width) {
  const [places, won] = [all(".place", element), element.matches(".won")];
  const across = Math.max(1, Math.floor(width / 130));
  const size = places.length === 1 ? (won ? 220 : 160) : places.length <= across ? 140 : 100;
  const colour = won ? token("--card-ink") : "#fff";
  const score = text(element.querySelector(".plinth b"), { width, size: won ? 110 : 68, weight: 800, colour });
  const unit = text(element.querySelector(".plinth small"), { width, size: 30, weight: 700, colour });
  const height = PLINTH_HEIGHTS[Array.from(element.classList).find((name) => name in PLINTH_HEIGHTS)];
  const plinth = box(column([score, unit], -8), width, won ? token("--gold") : "#ffffff2e", height);
  return column([grid(places, across, width, (place, each) => person(place, each, size)), plinth], 12);
}

function podium() {
  const steps = all(".step", hero).sort((a, b) => getComputedStyle(a).order - getComputedStyle(b).order);
  if (!steps.length) return null;
  const shares = steps.map((element) => Math.min(3, 0.3 + 0.7 * all(".place", element).length));
  const widths = shares.map((share) => ((INNER - GAP * (steps.length - 1)) * share) / Math.max(sum(shares), 2.6));
  return row(steps.map((element, index) => step(element, widths[index])), widths, { fromFoot: true });
}

function other(place, width) {
  return person(place, width, 76, {}, text(place.querySelector("b"), { width, size: 34, weight: 800, colour: token("--gold") }));
}

function award(element, outer) {
  const [width, colour, quoted] = [outer - 56, token("--card-ink"), element.matches(".quoted")];
  const part = (selector, style) => text(element.querySelector(selector), { width, colour, ...style });
  const holders = all(".holders > span", element);
  const lines = [
    part(".title", { size: 34, weight: 800 }),
    part(".asked", { size: 32, weight: 500, maxLines: 3 }),
    part(".quote", { size: 72, weight: 800 }),
    grid(holders, 3, width, (holder, each) => person(holder, each, quoted ? 80 : 100, { colour, size: 32 })),
    part(".reason", { size: 28, weight: 500, maxLines: 3 }),
  ];
  return box(column(lines, 12), outer, token(quoted ? "--gold" : "--card"));
}

function paintStage(height) {
  const glow = context.createRadialGradient(WIDTH / 2, 620, 0, WIDTH / 2, 620, height * 0.8);
  glow.addColorStop(0, token("--felt-2"));
  glow.addColorStop(1, token("--felt"));
  context.fillStyle = glow;
  context.fillRect(0, 0, WIDTH, height);
  context.beginPath();
  for (let ray = 0; ray < RAYS; ray++) {
    context.moveTo(WIDTH / 2, 620);
    context.arc(WIDTH / 2, 620, 2 * height, (2 * ray * Math.PI) / RAYS, ((2 * ray + 1) * Math.PI) / RAYS);
  }
  context.fillStyle = "#ffffff09";
  context.fill();
}

export async function drawPicture(canvas) {
  await Promise.all(all(".finish .face, .award .face").map(loadDrawing));
  context = canvas.getContext("2d");
  const heading = [
    text(hero.querySelector(".eyebrow"), { width: INNER, size: 34, weight: 600, colour: token("--mint") }),
    text(hero.querySelector("h1"), { width: INNER, size: 100, weight: 800, colour: token("--gold") }),
  ];
  const picture = column(
    [
      column(heading, 8),
      podium(),
      grid(all(".others .place", hero), 5, INNER, other),
      grid(all(".award:not(.quoted)"), 3, INNER, award),
      grid(all(".award.quoted"), 1, INNER, award),
      text(document.querySelector(".brand"), { width: INNER, size: 36, weight: 800, colour: token("--mint") }),
    ],
    32,
  );
  Object.assign(canvas, { width: WIDTH, height: Math.ceil(picture.height + 2 * MARGIN) });
  paintStage(canvas.height);
  picture.draw(WIDTH / 2, MARGIN);
}
