// The sound of each moment of a game, by its `data-moment`.

import { chord, melody, noise, tone } from "./instruments.js";

function stamp(output, at) {
  tone(output, at, 45, { seconds: 0.18, slideTo: 33, type: "sine", volume: 0.45 });
  noise(output, at, 900, { seconds: 0.08 });
}

function coins(output, at) {
  melody(output, at, [83, 88], { step: 0.07, seconds: 0.5, type: "square", volume: 0.06 });
}

export const EFFECTS = {
  join: (output, at) => tone(output, at, 67, { seconds: 0.22, slideTo: 79, type: "sine" }),
  round: (output, at) => melody(output, at, [60, 64, 67, 72], { volume: 0.2 }),
  question: (output, at) => noise(output, at, 3200, { seconds: 0.22, volume: 0.5 }),
  answer: (output, at) => melody(output, at, [72, 79], { volume: 0.25 }),
  pawn(output, at) {
    stamp(output, at);
    chord(output, at + 0.05, [62, 68, 74], { seconds: 0.9, type: "sawtooth", volume: 0.05 });
  },
  wrong: (output, at) => melody(output, at, [51, 47], { step: 0.2, seconds: 0.45, type: "sawtooth", volume: 0.14 }),
  found(output, at) {
    melody(output, at, [67, 72, 76], { volume: 0.2 });
    chord(output, at + 0.3, [60, 72, 76, 79], { seconds: 1.2 });
    coins(output, at + 1);
  },
  failed: (output, at) => melody(output, at, [62, 61, 60, 55], { step: 0.26, seconds: 0.7, volume: 0.25 }),
  void: (output, at) => tone(output, at, 60, { seconds: 0.6, slideTo: 53 }),
  "so-me"(output, at) {
    stamp(output, at);
    melody(output, at + 0.08, [76, 84], { volume: 0.15 });
  },
  never(output, at) {
    stamp(output, at);
    melody(output, at + 0.08, [58, 52], { volume: 0.2 });
  },
  laugh: (output, at) => melody(output, at, [81, 79, 77, 76], { step: 0.08, seconds: 0.12, type: "sine", volume: 0.12 }),
  duel: (output, at) => melody(output, at, [43, 43, null, 43, 43], { step: 0.14, seconds: 0.25, volume: 0.45 }),
  count: (output, at) => tone(output, at, 69, { seconds: 0.3, type: "square", volume: 0.1 }),
  three: (output, at) => tone(output, at, 81, { seconds: 0.8, type: "square", volume: 0.12 }),
  writing: (output, at) => noise(output, at, 5000, { seconds: 0.9, volume: 0.3 }),
  "line-up"(output, at) {
    for (let card = 0; card < 5; card++) noise(output, at + card * 0.11, 2400 + card * 300, { seconds: 0.12, volume: 0.5 });
  },
  dummy: (output, at) => tone(output, at, 52, { seconds: 0.5, slideTo: 45, type: "sawtooth", volume: 0.14 }),
  "dummy-paid"(output, at) {
    EFFECTS.dummy(output, at);
    coins(output, at + 0.45);
  },
  podium(output, at) {
    melody(output, at, [67, 67, 67, 72, null, 76, null, 79], { step: 0.13, seconds: 0.35, volume: 0.22 });
    chord(output, at + 1.1, [48, 64, 72, 79, 84], { seconds: 2, volume: 0.12 });
  },
  tick: (output, at) => tone(output, at, 91, { seconds: 0.06, type: "sine", volume: 0.25 }),
};
