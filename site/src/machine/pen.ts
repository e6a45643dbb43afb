// The marks of which the drawing is made.
import { token } from "../shell/dom";
import type { Bits } from "./protocol";

export const COLOUR = {
  text: token("--case-ink"),
  soft: token("--case-soft"),
  faint: token("--case-rule"),
  glass: "#0b0e10",
  brass: "#c9a45c",
  steel: "#7d8890",
  neon: token("--lamp"),
  sound: "#a9dcf5",
  phosphor: token("--phosphor"),
  written: "#ff8f70",
  paper: token("--card"),
  ink: token("--ink"),
};

const SERIF = token("--serif");
const MONO = token("--mono");
export const TURN = 2 * Math.PI;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}
export type Point = readonly [x: number, y: number];

export interface Lettering {
  colour?: string;
  size?: number;
  align?: CanvasTextAlign;
  mono?: boolean;
  italic?: boolean;
  /** Text wider than this is cut short. */
  room?: number;
}

export class Pen {
  constructor(readonly context: CanvasRenderingContext2D) {}

  text(text: string, x: number, y: number, style: Lettering = {}): void {
    const { context } = this;
    const { colour = COLOUR.text, size = 13, align = "left", room } = style;
    context.font = `${style.italic ? "italic " : ""}${size}px ${style.mono ? MONO : SERIF}`;
    context.fillStyle = colour;
    context.textAlign = align;
    context.textBaseline = "middle";
    context.fillText(room === undefined ? text : this.shorten(text, room), x, y);
  }

  caption(text: string, x: number, y: number, style: Lettering = {}): void {
    this.text(text, x, y, { colour: COLOUR.soft, size: 12, italic: true, ...style });
  }

  private shorten(text: string, room: number): string {
    const width = this.context.measureText(text).width;
    if (width <= room) return text;
    return `${text.slice(0, Math.max(Math.floor((text.length * room) / width) - 1, 0))}…`;
  }

  wire(points: Point[], colour: string, thickness = 1.5): void {
    const { context } = this;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.lineJoin = "round";
    this.stroke(colour, thickness);
  }

  shape(points: Point[], fill: string | CanvasGradient, edge?: string): void {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    this.context.closePath();
    this.finish(fill, edge);
  }

  /** An arrowhead that points right (1) or left (-1). */
  arrow(x: number, y: number, direction: 1 | -1, colour: string): void {
    const back = x - 7 * direction;
    const tail: Point[] = [-4, 4].map((side) => [back, y + side]);
    this.shape([[x, y], ...tail], colour);
  }

  box(box: Box, radius: number, fill: string | CanvasGradient | null, edge?: string): void {
    this.context.beginPath();
    this.context.roundRect(box.x, box.y, box.width, box.height, radius);
    this.finish(fill, edge);
  }

  bar(x: number, y: number, width: number, height: number, colour: string): void {
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  disc(x: number, y: number, radius: number, fill: string | CanvasGradient | null, edge?: string) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, TURN);
    this.finish(fill, edge);
  }

  /** Part of a ring, between two shares of a turn from the top. */
  arc([x, y]: Point, radius: number, from: number, to: number, colour: string, thickness: number) {
    this.context.beginPath();
    this.context.arc(x, y, radius, (from - 0.25) * TURN, (to - 0.25) * TURN);
    this.stroke(colour, thickness);
  }

  glow(x: number, y: number, radius: number, colour: string): void {
    this.context.drawImage(
      glowOf(colour),
      x - 2.4 * radius,
      y - 2.4 * radius,
      4.8 * radius,
      4.8 * radius,
    );
  }

  lamp(x: number, y: number, radius: number, lit: boolean, colour = COLOUR.neon): void {
    if (lit) this.glow(x, y, radius, colour);
    else this.disc(x, y, radius * 0.85, COLOUR.glass, COLOUR.faint);
  }

  /** A lamp for each bit, the first on the right, as a number is written. */
  register(bits: Bits, row: Box, colour = COLOUR.neon): void {
    const pitch = row.width / bits.length;
    const radius = Math.min(pitch * 0.38, 4.2);
    const y = row.y + row.height / 2;
    this.box(row, 4, COLOUR.glass, COLOUR.faint);
    for (let bit = 0; bit < bits.length; bit++) {
      const x = row.x + row.width - (bit + 0.5) * pitch;
      if (bits[bit] === "1") this.glow(x, y, radius, colour);
      else this.bar(x - 1, y - 1, 2, 2, COLOUR.faint);
    }
  }

  /** A gradient from the top of a box to its bottom. */
  shading(box: Box, ...colours: string[]): CanvasGradient {
    const gradient = this.context.createLinearGradient(0, box.y, 0, box.y + box.height);
    for (const [index, colour] of colours.entries()) {
      gradient.addColorStop(index / (colours.length - 1), colour);
    }
    return gradient;
  }

  within(box: Box, draw: () => void): void {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(box.x, box.y, box.width, box.height);
    context.clip();
    draw();
    context.restore();
  }

  private finish(fill: string | CanvasGradient | null, edge?: string): void {
    if (fill) {
      this.context.fillStyle = fill;
      this.context.fill();
    }
    if (edge) this.stroke(edge, 1);
  }

  private stroke(colour: string, thickness: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = thickness;
    this.context.stroke();
  }
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw the machine.");
  return context;
}

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }));
}

// A blurred shadow for each lamp would cost a frame, so each colour's glow is painted once.
const glows = new Map<string, HTMLCanvasElement>();

function glowOf(colour: string): HTMLCanvasElement {
  const known = glows.get(colour);
  if (known) return known;
  const context = blankCanvas(48, 48);
  const light = context.createRadialGradient(24, 24, 0, 24, 24, 24);
  light.addColorStop(0, "#fffdf2");
  light.addColorStop(0.3, colour);
  light.addColorStop(0.4, colour);
  light.addColorStop(0.48, `${colour}50`);
  light.addColorStop(1, `${colour}00`);
  context.fillStyle = light;
  context.fillRect(0, 0, 48, 48);
  glows.set(colour, context.canvas);
  return context.canvas;
}

/** Many bits as an image, with a pixel for each 1. */
export class BitImage {
  private readonly context: CanvasRenderingContext2D;
  private readonly image: ImageData;
  private readonly pixels: Uint32Array;
  private readonly lit: number;
  private bits = "";

  constructor(width: number, height: number, colour: string) {
    this.context = blankCanvas(width, height);
    this.context.fillStyle = colour;
    this.context.fillRect(0, 0, 1, 1);
    this.image = this.context.getImageData(0, 0, width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.lit = this.pixels[0] ?? 0;
  }

  of(bits: Bits): HTMLCanvasElement {
    if (bits !== this.bits) {
      this.bits = bits;
      this.pixels.fill(0);
      for (const at of ones(bits)) this.pixels[at] = this.lit;
      this.context.putImageData(this.image, 0, 0);
    }
    return this.context.canvas;
  }
}

export function* ones(bits: Bits): Generator<number> {
  for (let at = bits.indexOf("1"); at >= 0; at = bits.indexOf("1", at + 1)) yield at;
}
