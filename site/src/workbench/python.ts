// The Workbench's own calls to tools/web/bench/, and what they return.
import { remote } from "../python/client";
import type { Files, Program } from "./program";

export interface Language {
  comment: string;
  /** At each place in a line, the first pattern that fits is taken. */
  tokens: { kind: string; pattern: string }[];
  models: { value: string; label: string }[];
  starters: Record<string, string>;
  /** The game in which a player is tried. */
  game: { trials: number; seed: number };
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  /** Null if it is not at a line of this file. */
  line: number | null;
  column: number;
}

export interface Output {
  paper: string;
  wire: string;
  /** Whether nothing earlier has been left out. */
  whole: boolean;
}

export interface Word {
  address: number;
  name: string;
  word: string;
  meaning: string;
}

export interface MadeFile {
  name: string;
  text: string;
  note: string;
}

export const python = {
  language: remote<object, Language>("bench.editing.language"),
  check: remote<{ program: Program; files: Files }, { problems: Problem[]; isPlayer: boolean }>(
    "bench.editing.check",
  ),
  readUpload: remote<
    { name: string; base64: string },
    { name: string; text: string; isTape: boolean }
  >("bench.editing.read_upload"),
  setBreakpoints: remote<{ lines: number[] }, null>("bench.inspecting.set_breakpoints"),
  extendTape: remote<{ tape: string }, boolean>("bench.inspecting.extend_tape"),
  output: remote<object, Output>("bench.inspecting.output"),
  memory: remote<object, Word[]>("bench.inspecting.memory"),
  command: remote<{ line: string }, string[]>("bench.inspecting.command"),
  snapshotFile: remote<object, MadeFile>("bench.inspecting.snapshot_file"),
  waveformFile: remote<object, MadeFile>("bench.inspecting.waveform_file"),
  paperFile: remote<object, MadeFile>("bench.inspecting.paper_file"),
};
