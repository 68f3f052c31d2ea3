// Confetti for a won round or game.

const PIECES = 48;
const TINTS = 8;
const CARD_FLIP_MS = 600;

export function celebrate() {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const burst = Object.assign(document.createElement("div"), { className: "confetti" });
  document.body.append(burst);
  const animations = Array.from({ length: PIECES }, (_, index) => {
    const piece = burst.appendChild(Object.assign(document.createElement("i"), { className: `tint-${index % TINTS}` }));
    const [across, up, spin] = [Math.random() * 90 - 45, Math.random() * 35, Math.random() * 1440 - 720];
    const path = [
      { opacity: 1, transform: "translate(0, 0) rotate(0deg)", easing: "ease-out" },
      { opacity: 1, transform: `translate(${across * 0.8}vw, ${-up}vh) rotate(${spin / 3}deg)`, offset: 0.3, easing: "ease-in" },
      { opacity: 0, transform: `translate(${across}vw, ${55 - up}vh) rotate(${spin}deg)` },
    ];
    return piece.animate(path, { delay: CARD_FLIP_MS, duration: 1500 + Math.random() * 900 }).finished;
  });
  Promise.allSettled(animations).then(() => burst.remove());
}
