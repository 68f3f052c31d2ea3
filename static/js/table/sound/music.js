// Quiet music for while people write: four chords, with a tune that is made up bar by bar.

import { chord, melody, tone } from "./instruments.js";

const BEAT_SECONDS = 0.62;
export const BAR_SECONDS = 4 * BEAT_SECONDS;
const FADE_SECONDS = 0.25;
const LOOK_AHEAD_SECONDS = 1.5; // timers in a hidden tab fire only once a second
const CHORDS = [
  [48, 64, 67, 71],
  [45, 64, 67, 72],
  [50, 65, 69, 72],
  [43, 62, 65, 71],
];
const TUNE_NOTES = [72, 74, 76, 79, 81, null, null, null, null];

export function playBar(output, at, number) {
  const [bass, ...upper] = CHORDS[number % CHORDS.length];
  const tune = Array.from({ length: 8 }, () => TUNE_NOTES[Math.floor(Math.random() * TUNE_NOTES.length)]);
  tone(output, at, bass, { seconds: 1.6, volume: 0.09 });
  tone(output, at + 2 * BEAT_SECONDS, bass + 7, { seconds: 1.2, volume: 0.06 });
  for (const beat of [1, 2.5]) chord(output, at + beat * BEAT_SECONDS, upper, { seconds: 1.1, volume: 0.018, type: "sine" });
  melody(output, at, tune, { step: BEAT_SECONDS / 2, seconds: 0.7, volume: 0.03, type: "sine" });
}

// Starts the music, and returns a function that fades it out.
export function startMusic(output) {
  const { context } = output;
  const fader = new GainNode(context);
  fader.connect(output);
  let [bar, nextBarAt] = [0, 0];

  function schedule() {
    nextBarAt = Math.max(nextBarAt, context.currentTime + FADE_SECONDS);
    if (nextBarAt > context.currentTime + LOOK_AHEAD_SECONDS) return;
    playBar(fader, nextBarAt, bar++);
    nextBarAt += BAR_SECONDS;
  }

  schedule();
  const timer = setInterval(schedule, 250);
  return () => {
    clearInterval(timer);
    fader.gain.setTargetAtTime(0, context.currentTime, FADE_SECONDS);
  };
}
