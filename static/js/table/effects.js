// What flies over the page: confetti, points on their way to the score pad, and reactions. None of it is needed to play.

const PIECES = 48;
const CARD_FLIP_MS = 600;
const FLIGHT_DELAY_MS = 1400; // to see the card first
const FLIGHT_MS = 1100;
const MAX_REACTIONS = 24;
const REACTION = /^\p{Extended_Pictographic}\uFE0F?$/u;
const layer = document.body.appendChild(Object.assign(document.createElement("div"), { className: "effects" }));
layer.setAttribute("aria-hidden", "true");
let scores = readScores();
let chat = readChat();

const isStill = () => document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;

function readScores() {
  return new Map(Array.from(document.querySelectorAll(".seat[data-score]"), ({ dataset }) => [dataset.name, Number(dataset.score)]));
}

function readChat() {
  return Array.from(document.querySelectorAll("#chat li"), (line) => line.textContent);
}

function launch(className, textContent, path, timing) {
  const element = layer.appendChild(Object.assign(document.createElement("b"), { className, textContent }));
  const animation = element.animate(path, timing);
  animation.onfinish = animation.oncancel = () => element.remove();
  return element;
}

function celebrate() {
  if (isStill()) return;
  for (let piece = 0; piece < PIECES; piece++) {
    const [across, up, spin] = [Math.random() * 90 - 45, Math.random() * 35, Math.random() * 1440 - 720];
    const path = [
      { opacity: 1, transform: "translate(0, 0) rotate(0deg)", easing: "ease-out" },
      { opacity: 1, transform: `translate(${across * 0.8}vw, ${-up}vh) rotate(${spin / 3}deg)`, offset: 0.3, easing: "ease-in" },
      { opacity: 0, transform: `translate(${across}vw, ${55 - up}vh) rotate(${spin}deg)` },
    ];
    launch("confetti", "", path, { delay: CARD_FLIP_MS, duration: 1500 + Math.random() * 900 });
  }
}

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return `translate(${x + width / 2}px, ${y + height / 2}px) translate(-50%, -50%)`;
}

function flyPoints(seat, points) {
  const source = document.querySelector(".unmasked, .real, .latest");
  const badge = seat.querySelector(".points");
  if (!source || !badge) return;
  const path = [
    { opacity: 0, transform: `${centre(source)} scale(0.5)` },
    { opacity: 1, transform: `${centre(source)} scale(2.4)`, offset: 0.3, easing: "cubic-bezier(.6, 0, .8, .6)" },
    { opacity: 1, transform: `${centre(badge)} scale(0.8)` },
  ];
  launch(badge.className, points > 0 ? `+${points}` : `−${-points}`, path, { delay: FLIGHT_DELAY_MS, duration: FLIGHT_MS });
  const landing = { delay: FLIGHT_DELAY_MS + FLIGHT_MS, duration: 350 };
  badge.animate({ opacity: [0, 1] }, { ...landing, duration: 1, fill: "backwards" });
  seat.animate({ transform: ["none", "scale(1.2)", "none"] }, landing);
}

function float(emoji, face) {
  if (isStill() || layer.querySelectorAll(".reaction").length >= MAX_REACTIONS) return;
  const drift = Math.random() * 8 - 4;
  const path = [
    { opacity: 0, transform: "scale(0.4)" },
    { opacity: 1, transform: `translate(${drift / 2}vw, -8vh) scale(1.1)`, offset: 0.15 },
    { opacity: 1, transform: `translate(${-drift / 2}vw, -28vh)`, offset: 0.65 },
    { opacity: 0, transform: `translate(${drift}vw, -45vh) scale(0.8)` },
  ];
  const reaction = launch("reaction", emoji, path, { duration: 2600 });
  reaction.style.right = `${4 + Math.random() * 18}%`;
  if (face) reaction.append(face.cloneNode(true));
}

// The chat has its newest line first, so the new ones are those in front of what it had before.
function newChatLines(before) {
  const count = chat.findIndex((_, start) => chat.slice(start).every((line, place) => line === before[place]));
  return Array.from(document.querySelectorAll("#chat li")).slice(0, before.length ? Math.max(count, 0) : chat.length);
}

export function playEffects(live) {
  const [earlierScores, earlierChat] = [scores, chat];
  [scores, chat] = [readScores(), readChat()];
  if (!live || isStill()) return;
  for (const seat of document.querySelectorAll(".seat[data-score]")) {
    const points = scores.get(seat.dataset.name) - earlierScores.get(seat.dataset.name);
    if (points) flyPoints(seat, points);
  }
  for (const line of newChatLines(earlierChat)) {
    const text = Array.from(line.querySelectorAll("bdi")).pop().textContent;
    if (!REACTION.test(text)) continue;
    line.classList.add("floated");
    float(text, line.querySelector(".face"));
  }
}

document.addEventListener("moment", ({ detail: { name, element } }) => {
  if (name === "found" || (name === "podium" && element.querySelector(".winner"))) celebrate();
  if (name === "laugh") float("😂");
});
