// Plays the bus, as the operators' loudspeaker did.
import type { Report } from "./protocol";

const SAMPLE_RATE = 24_000;
const LEAD_SECONDS = 0.06;
const MOST_QUEUED_SECONDS = 0.25;
const VOLUME = 0.25;

export class Loudspeaker {
  private readonly audio = new AudioContext();
  // A loudspeaker does not hold a steady level, and nor must we.
  private readonly input = new BiquadFilterNode(this.audio, { type: "highpass", frequency: 40 });
  private queuedUntil = 0;

  constructor() {
    this.input.connect(new GainNode(this.audio, { gain: VOLUME })).connect(this.audio.destination);
  }

  play({ levels, seconds }: NonNullable<Report["sound"]>): void {
    const now = this.audio.currentTime;
    const length = Math.round(Math.min(seconds, MOST_QUEUED_SECONDS) * SAMPLE_RATE);
    if (length === 0 || levels.length === 0 || this.queuedUntil > now + MOST_QUEUED_SECONDS) return;
    const buffer = new AudioBuffer({ length, sampleRate: SAMPLE_RATE });
    const stretched = (_: unknown, at: number) =>
      (levels[Math.floor((at * levels.length) / length)] ?? 0) / 255;
    buffer.copyToChannel(Float32Array.from({ length }, stretched), 0);
    const source = new AudioBufferSourceNode(this.audio, { buffer });
    source.connect(this.input);
    if (this.queuedUntil < now) this.queuedUntil = now + LEAD_SECONDS;
    source.start(this.queuedUntil);
    this.queuedUntil += buffer.duration;
  }

  close(): void {
    void this.audio.close();
  }
}
