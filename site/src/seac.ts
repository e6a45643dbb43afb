// SEAC for other pages. Each call resolves to the object that the command prints with --json,
// and rejects with the command's message.
import { remote } from "./python/client";

interface Cancellable {
  signal?: AbortSignal;
}

export interface RunOptions extends Cancellable {
  /** The text of a tape. */
  input?: string;
  maxOrders?: number;
  maxCycles?: number;
  dump?: boolean;
  model?: string;
}

export interface RunResult {
  stop: "halt" | "limit" | "input" | "illegal";
  cycles: number;
  orders: number;
  next: number;
  overflow: boolean;
  output: string[];
  memory?: string[];
}

export interface PlayOptions extends Cancellable {
  opponent?: string;
  learner?: string;
  seed?: number;
  trials?: number;
  lead?: number;
  timeConstant?: number;
  stimulus?: string;
  noise?: number;
  forget?: number | string;
  forgetEvery?: number;
  model?: string;
}

export interface PlayResult {
  trials: number;
  animal: number;
  opponent: number;
  cycles: number;
  orders: number;
  conditioning: number[];
}

/** `seac run`. The end of the file's name says whether it is source, an image or a snapshot. */
export async function run(name: string, text: string, { signal, ...options }: RunOptions = {}) {
  return remote<object, RunResult>("embedded.run")({ name, text, options }, { signal });
}

/** `seac play`. */
export async function play({ signal, ...options }: PlayOptions = {}) {
  return remote<object, PlayResult>("embedded.play")({ options }, { signal });
}
