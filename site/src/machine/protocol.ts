// What tools/web/bench/ tells the Machine and Workbench views.

/** A character for each bit, the first in time first: "0", "1", or " " where it is not known. */
export type Bits = string;

export interface Part {
  name: string;
  claims: { grade: string; meaning: string; text: string }[];
}

export interface Speed {
  label: string;
  /** Pulses a second, or null for flat out. */
  rate: number | null;
}

/** What stays the same while a program is loaded. */
export interface Layout {
  minorCycle: number;
  wordBits: number;
  lines: number;
  wordsPerLine: number;
  tubeNames: string[];
  firstTube: number;
  rasterWidth: number;
  rasterHeight: number;
  parts: Record<string, Part>;
}

export interface Catalogue {
  speeds: Speed[];
  examples: Example[];
  /** The name of the example that the drawing starts with. */
  demonstration: string;
}

export interface Status {
  cycles: number;
  orders: number;
  clock: string;
  /** The order that is under way or comes next. */
  order: string;
  /** Its line in the program's own file. */
  line: number | null;
  /** Why the machine stopped by itself. */
  stop: string | null;
  news: string;
  overflow: boolean;
  wordsUnread: number;
  wordsPrinted: number;
  /** The lines of the program's own file that have one. */
  breakpoints: number[];
  score: string | null;
}

/** How a unit is using the bus: sending on it, taking from it, or waiting to. */
export type Use = "read" | "write" | "wait" | null;

export interface WordInLine {
  address: number;
  label: string;
  /** The pulses until its first bit leaves the line. */
  distance: number;
  wanted: boolean;
}

export interface Mercury {
  /** Each line in turn, from the end where pulses leave. */
  pulses: Bits;
  shown: number;
  words: WordInLine[];
  use: Use;
  summary: string;
}

export interface Williams {
  /** Each tube in turn. */
  spots: Bits;
  /** The beam's latest spots, the present one last. */
  beam: number[];
  beamNote: string;
  wanted: number | null;
  shiftRegister: Bits;
  use: Use;
  summary: string;
}

export interface Field {
  name: string;
  first: number;
  width: number;
  value: string;
  wanted: boolean;
}

export interface Control {
  pulse: number;
  minor: number;
  register: Bits;
  fields: Field[];
  steps: { name: string; note: string; state: "done" | "waiting" | "now" | "coming" }[];
  use: Use;
  summary: string;
}

/** A wire during a minor cycle, by pulse. Those from `Picture.elapsed` on are the last cycle's. */
export type Trace = Bits;

export interface Arithmetic {
  loops: { name: string; bits: Bits; value: string }[];
  x: Trace;
  y: Trace;
  carry: Trace;
  sum: Trace;
  use: Use;
  summary: string;
}

export interface InOut {
  register: Bits;
  units: { name: string; progress: number | null }[];
  /** The last lines typed. */
  paper: string[];
  use: Use;
  summary: string;
}

export interface Picture {
  /** How many pulses of the traces are the latest minor cycle's: 1 to all of them. */
  elapsed: number;
  narration: string;
  mercury: Mercury;
  williams: Williams;
  control: Control;
  arithmetic: Arithmetic;
  inout: InOut;
  bus: { read: Trace; write: Trace; summary: string };
}

/** What a view wants with each status. */
export interface Wants {
  picture?: boolean;
  /** The delay line to enlarge, in place of the one in use. */
  line?: number | null;
  /** To hear the bus: the pulses a second to play it at, or null for flat out. */
  sound?: { rate: number | null };
}

export interface Report {
  status: Status;
  picture?: Picture;
  /** The bus's level during the move, from 0 to 255, and how long to play it for. */
  sound?: { levels: Uint8Array; seconds: number };
}

export type Stride = "order" | "minor cycle" | "pulse";

export interface Example {
  name: string;
  title: string;
  text: string;
}
