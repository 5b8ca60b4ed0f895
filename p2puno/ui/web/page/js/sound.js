// Every sound is synthesised, so there is nothing to download.

import { state } from "./state.js";

let audio = null;

// Browsers allow sound only after the person has touched the page.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    if (!navigator.userActivation || navigator.userActivation.hasBeenActive) audio ??= new AudioContext();
    audio?.resume();
  });
}

function fade(start, seconds, volume) {
  const gain = audio.createGain();
  gain.gain.setValueAtTime(0, start);
  gain.gain.linearRampToValueAtTime(volume, start + 0.008);
  gain.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  gain.connect(audio.destination);
  return gain;
}

function tune(start, hertz, { gap = 0.09, seconds = 0.3, type = "sine", volume = 0.16 } = {}) {
  hertz.forEach((frequency, index) => {
    const at = start + index * gap;
    const oscillator = new OscillatorNode(audio, { type, frequency });
    oscillator.connect(fade(at, seconds, volume));
    oscillator.start(at);
    oscillator.stop(at + seconds);
  });
}

function rustle(start, frequency, seconds, volume) {
  const buffer = audio.createBuffer(1, audio.sampleRate * seconds, audio.sampleRate);
  buffer.copyToChannel(
    buffer.getChannelData(0).map(() => Math.random() * 2 - 1),
    0,
  );
  const source = new AudioBufferSourceNode(audio, { buffer });
  source
    .connect(new BiquadFilterNode(audio, { type: "bandpass", frequency }))
    .connect(fade(start, seconds, volume));
  source.start(start);
}

const SOUNDS = {
  play(at) {
    rustle(at, 1400, 0.09, 0.6);
    tune(at, [150], { seconds: 0.1, volume: 0.25 });
  },
  draw: (at) => rustle(at, 3600, 0.13, 0.25),
  turn: (at) => tune(at, [659, 880]),
  uno: (at) => tune(at, [523, 784, 1047], { type: "triangle", gap: 0.07 }),
  caught: (at) => tune(at, [392, 311, 233], { type: "sawtooth", volume: 0.06, gap: 0.12 }),
  refused: (at) => tune(at, [196, 175], { type: "triangle", seconds: 0.12 }),
  chat: (at) => tune(at, [1175], { seconds: 0.15, volume: 0.07 }),
  won: (at) => tune(at, [523, 659, 784, 1047, 784, 1047], { type: "triangle", gap: 0.12, seconds: 0.5 }),
  ended: (at) => tune(at, [587, 494, 392], { type: "triangle", gap: 0.14, seconds: 0.45 }),
};

export function sound(name, delayMs = 0) {
  if (audio?.state === "running" && state.screen.settings.sound)
    SOUNDS[name](audio.currentTime + delayMs / 1000);
}
