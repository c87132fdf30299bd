// Synthesised sounds. Browsers allow none until the first tap.
import { redraw } from "./redraw";
import { load, save } from "./storage";

export interface Note {
  hz: number;
  /** In seconds from now. */
  at?: number;
  seconds?: number;
  volume?: number;
  wave?: OscillatorType;
}

let audio: AudioContext | undefined;

export const isMuted = () => load<boolean>("muted") === true;

export function setMuted(muted: boolean): void {
  save("muted", muted);
  redraw();
}

export function playNotes(notes: Note[]): void {
  if (audio?.state !== "running" || isMuted()) return;
  for (const { hz, at = 0, seconds = 0.25, volume = 0.2, wave = "sine" } of notes) {
    const start = audio.currentTime + at;
    const [oscillator, gain] = [audio.createOscillator(), audio.createGain()];
    oscillator.type = wave;
    oscillator.frequency.value = hz;
    gain.gain.setValueAtTime(volume, start);
    gain.gain.exponentialRampToValueAtTime(0.001, start + seconds);
    oscillator.connect(gain).connect(audio.destination);
    oscillator.start(start);
    oscillator.stop(start + seconds);
  }
}

function unlock(): void {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlock, true);
