import type { Box, Pen } from "./pen";
import type { Layout, Picture, Use } from "./protocol";

/** What the visitor has chosen to enlarge. A null line follows the machine. */
export interface Choices {
  line: number | null;
  tube: number;
}

/** A part that can be pointed at. Some are also a row of things, of which one is enlarged. */
export interface Region extends Box {
  part: string;
  /** Takes the place of a click, in shares of the width and the height. */
  pick?(across: number, down: number): void;
  /** Takes an arrow key. */
  move?(by: number): void;
}

/** One unit of the machine, laid out for one width. */
export interface Sheet {
  height: number;
  regions: Region[];
  /** Draws what never changes. */
  backdrop(pen: Pen): void;
  /** `drift` is the share of the coming pulse that has gone by, so that slow pulses glide. */
  draw(pen: Pen, picture: Picture, drift: number): void;
}

export interface Unit {
  title: string;
  /** Whether it uses `drift`, and so changes between one picture and the next. */
  glides?: boolean;
  state(picture: Picture): { use: Use; summary: string };
  arrange(width: number, layout: Layout, choices: Choices): Sheet;
}

/** The width below which a unit stacks its parts. */
export const NARROW = 430;

export function wrap(index: number, count: number): number {
  return ((index % count) + count) % count;
}
