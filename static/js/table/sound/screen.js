// The shared screen's sound. It follows only what the page shows, so it can give away nothing that the page does not.

import { EFFECTS } from "./effects.js";
import { startMusic } from "./music.js";
import { canSpeak, speak, stopSpeaking } from "./speech.js";

const TICKING_SECONDS = 5;
const MIN_REPEAT_SECONDS = 0.3; // a crowd that joins or laughs at once makes one sound
const MUSIC_PHASES = ["lobby", "asking", "answering", "preparing"];
const [toggle, volume, aloud] = ["sound-toggle", "sound-volume", "read-aloud"].map((id) => document.getElementById(id));
const lastPlayed = new Map();
let output, stopMusic, lastTick;

function isOn() {
  return toggle.getAttribute("aria-pressed") === "true";
}

function play(name) {
  const now = output.context.currentTime;
  if (now - (lastPlayed.get(name) ?? -Infinity) < MIN_REPEAT_SECONDS) return;
  lastPlayed.set(name, now);
  EFFECTS[name]?.(output, now);
}

function followPage() {
  const { phase } = document.getElementById("status").dataset;
  if (isOn() && MUSIC_PHASES.includes(phase)) stopMusic ??= startMusic(output);
  else stopMusic = stopMusic?.();
  const { due, seconds } = document.querySelector(".timer")?.dataset ?? {};
  const tick = `${due} ${seconds}`;
  if (isOn() && phase !== "reveal" && seconds > 0 && seconds <= TICKING_SECONDS && tick !== lastTick) play("tick");
  lastTick = tick;
}

function applyControls() {
  // Squared, since the ear hears equal steps of a slider that way.
  output?.gain.setTargetAtTime(isOn() ? volume.value ** 2 : 0, output.context.currentTime, 0.02);
  if (!isOn() || !aloud.checked) stopSpeaking();
  followPage();
}

// Browsers allow sound only after a press, so each load of the page starts silent.
toggle.addEventListener("click", () => {
  if (!output) {
    output = new GainNode(new AudioContext(), { gain: 0 });
    output.connect(new DynamicsCompressorNode(output.context)).connect(output.context.destination);
  }
  output.context.resume();
  toggle.setAttribute("aria-pressed", !isOn());
  applyControls();
  if (isOn()) play("round");
});

document.addEventListener("moment", ({ detail: { name, element } }) => {
  if (!isOn()) return;
  play(name);
  const question = element.querySelector("[data-read]");
  if (question && aloud.checked) speak(question, Number(volume.value));
});

new MutationObserver(followPage).observe(document.getElementById("table"), { subtree: true, childList: true, attributeFilter: ["data-seconds"] });
volume.addEventListener("input", applyControls);
volume.addEventListener("change", () => isOn() && play("answer"));
aloud.addEventListener("change", applyControls);
aloud.closest("label").hidden = !canSpeak;

// Some browsers refuse storage altogether.
try {
  volume.value = localStorage.getItem("volume") ?? volume.value;
  aloud.checked = canSpeak && localStorage.getItem("read-aloud") === "on";
  volume.addEventListener("change", () => localStorage.setItem("volume", volume.value));
  aloud.addEventListener("change", () => localStorage.setItem("read-aloud", aloud.checked ? "on" : "off"));
} catch {}
