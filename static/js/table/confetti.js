// A burst of paper for a round or a game that is won.

const PIECES = 48;
const TINTS = 8;
const AFTER_THE_CARD_TURNS = 600;

export function celebrate() {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const burst = Object.assign(document.createElement("div"), { className: "confetti" });
  document.body.append(burst);
  const flights = Array.from({ length: PIECES }, (_, place) => {
    const piece = burst.appendChild(Object.assign(document.createElement("i"), { className: `tint-${place % TINTS}` }));
    const [across, up, spin] = [Math.random() * 90 - 45, Math.random() * 35, Math.random() * 1440 - 720];
    const path = [
      { opacity: 1, transform: "translate(0, 0) rotate(0deg)", easing: "ease-out" },
      { opacity: 1, transform: `translate(${across * 0.8}vw, ${-up}vh) rotate(${spin / 3}deg)`, offset: 0.3, easing: "ease-in" },
      { opacity: 0, transform: `translate(${across}vw, ${55 - up}vh) rotate(${spin}deg)` },
    ];
    return piece.animate(path, { delay: AFTER_THE_CARD_TURNS, duration: 1500 + Math.random() * 900 }).finished;
  });
  Promise.allSettled(flights).then(() => burst.remove());
}
