// Plays sounds and haptics, each of which can be switched off. Sounds are synthesized, so nothing is fetched.

import { browserStore } from "../storage.js";
import { postToTelegram } from "../telegram.js";

/** @typedef {"checker" | "hit" | "dice" | "turn" | "cube" | "refused" | "won" | "triumph" | "lost" | "tick"} Effect */

export const preferences = {
  /** @param {"sound" | "haptics" | "phrases"} name */
  on: (name) => !browserStore.get(`off:${name}`),
  /** @param {"sound" | "haptics" | "phrases"} name */
  toggle: (name) => browserStore.set(`off:${name}`, preferences.on(name) || null),
};

/** @type {AudioContext | null} */
let audio = null;

// A browser allows sound only once the page has been touched.
for (const event of ["pointerup", "keydown"]) {
  addEventListener(event, () => preferences.on("sound") && (audio ??= new AudioContext()).resume(), { capture: true });
}

/** @type {(source: AudioNode, at: number, seconds: number, loudness: number) => void} */
function fade(source, at, seconds, loudness) {
  const { context } = source;
  const gain = new GainNode(context, { gain: 0 });
  gain.gain.setValueAtTime(loudness, context.currentTime + at);
  gain.gain.exponentialRampToValueAtTime(0.0005, context.currentTime + at + seconds);
  source.connect(gain).connect(context.destination);
}

/** @type {(frequency: number, at: number, seconds: number, loudness: number) => void} */
function tone(frequency, at, seconds, loudness) {
  if (!audio) return;
  const source = new OscillatorNode(audio, { frequency });
  fade(source, at, seconds, loudness);
  source.start(audio.currentTime + at);
  source.stop(audio.currentTime + at + seconds);
}

/**
 * Plays a knock on wood: a burst of noise, and a low tone.
 * @type {(pitch: number, at: number, loudness: number) => void}
 */
function knock(pitch, at, loudness) {
  if (!audio) return;
  const buffer = audio.createBuffer(1, audio.sampleRate / 20, audio.sampleRate);
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1),
    0,
  );
  const source = new AudioBufferSourceNode(audio, { buffer });
  const frequency = pitch * (0.92 + 0.16 * Math.random());
  fade(source.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency, Q: 3 })), at, 0.05, loudness);
  source.start(audio.currentTime + at);
  tone(frequency / 7, at, 0.07, loudness / 5);
}

/** @param {number[]} notes */
const chime = (...notes) => notes.forEach((note, index) => tone(note, 0.11 * index, 0.5, 0.05));

/** @type {Record<Effect, () => void>} */
const SOUNDS = {
  checker: () => knock(1500, 0, 0.55),
  hit: () => [0, 0.05].forEach((at) => knock(2100, at, 0.8)),
  dice: () => [0.2, 0.25, 0.41, 0.47, 0.56, 0.61, 0.65].forEach((at) => knock(3000, at, 0.62 - 0.7 * at)),
  turn: () => chime(784),
  cube: () => chime(440, 659),
  refused: () => tone(150, 0, 0.14, 0.1),
  won: () => chime(523, 659, 784, 1047),
  triumph: () => {
    chime(523, 659, 784, 1047, 784, 1047);
    for (const note of [523, 784, 1047, 1319]) tone(note, 0.72, 1.4, 0.035);
  },
  lost: () => chime(440, 349),
  tick: () => knock(4200, 0, 0.3),
};

/** @type {Partial<Record<Effect, [telegram: object, milliseconds: number | number[]]>>} */
const HAPTICS = {
  checker: [{ type: "impact", impact_style: "light" }, 8],
  hit: [{ type: "impact", impact_style: "heavy" }, 25],
  dice: [{ type: "impact", impact_style: "medium" }, [10, 60, 10]],
  cube: [{ type: "notification", notification_type: "warning" }, [20, 60, 20]],
  refused: [{ type: "notification", notification_type: "error" }, [15, 40, 15]],
  won: [{ type: "notification", notification_type: "success" }, [15, 70, 30]],
  triumph: [{ type: "notification", notification_type: "success" }, [15, 70, 15, 70, 60]],
};

/**
 * @param {Effect} effect
 * @param {boolean} withHaptic whether to add the haptic, as for the viewer's own move
 */
export function playEffect(effect, withHaptic = true) {
  if (preferences.on("sound") && audio?.state === "running") SOUNDS[effect]();
  const haptic = withHaptic && preferences.on("haptics") && HAPTICS[effect];
  if (!haptic || postToTelegram("web_app_trigger_haptic_feedback", haptic[0])) return;
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(haptic[1]);
}
