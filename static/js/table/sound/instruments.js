// The few sounds that everything is made of. Each plays into `output`, an AudioNode, at a time of its context.

const SILENT = 0.0001;
const ATTACK_SECONDS = 0.008;

function frequencyOf(midiNote) {
  return 440 * 2 ** ((midiNote - 69) / 12);
}

function envelope(output, at, seconds, volume) {
  const node = new GainNode(output.context, { gain: 0 });
  node.gain.setValueAtTime(SILENT, at);
  node.gain.linearRampToValueAtTime(volume, at + ATTACK_SECONDS);
  node.gain.exponentialRampToValueAtTime(SILENT, at + seconds);
  node.connect(output);
  return node;
}

// A note that dies away. `note` and `slideTo` are MIDI numbers, in which 60 is middle C.
export function tone(output, at, note, { seconds = 0.4, volume = 0.3, type = "triangle", slideTo } = {}) {
  const oscillator = new OscillatorNode(output.context, { type, frequency: frequencyOf(note) });
  if (slideTo) {
    oscillator.frequency.setValueAtTime(frequencyOf(note), at);
    oscillator.frequency.exponentialRampToValueAtTime(frequencyOf(slideTo), at + seconds / 2);
  }
  oscillator.connect(envelope(output, at, seconds, volume));
  oscillator.start(at);
  oscillator.stop(at + seconds);
}

// Notes one after another, `step` seconds apart. A null is a rest.
export function melody(output, at, notes, { step = 0.09, ...options } = {}) {
  notes.forEach((note, index) => note && tone(output, at + index * step, note, options));
}

export function chord(output, at, notes, options) {
  melody(output, at, notes, { volume: 0.14, ...options, step: 0.015 });
}

// Noise around one frequency: a card's slide when it is high, and a drum when it is low.
export function noise(output, at, frequency, { seconds = 0.2, volume = 0.4 } = {}) {
  const { context } = output;
  const buffer = context.createBuffer(1, Math.ceil(seconds * context.sampleRate), context.sampleRate);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(new BiquadFilterNode(context, { type: "bandpass", frequency })).connect(envelope(output, at, seconds, volume));
  source.start(at);
}
