// Works the one debugger that the Machine and the Workbench share.
import { remote } from "../python/client";
import type { Files, Program } from "../workbench/program";
import type { Catalogue, Layout, Report, Status, Stride, Wants } from "./protocol";

type Asking<Args = object> = Args & { wants: Wants };
interface Order {
  program: Program | null;
  files: Files;
  breakpoints: number[];
}

const python = {
  catalogue: remote<object, Catalogue>("bench.running.catalogue"),
  load: remote<Order, Layout>("bench.running.load"),
  restart: remote<Asking, Report>("bench.running.restart"),
  report: remote<Asking, Report>("bench.running.report"),
  advance: remote<Asking<{ pulses: number | null }>, Report>("bench.running.advance"),
  step: remote<Asking<{ stride: Stride; backward: boolean }>, Report>("bench.running.step"),
};

/** A machine that cannot keep up runs up no greater debt than this. */
const LONGEST_LAG_SECONDS = 0.1;
/** Steps beyond these are dropped, so that the machine stops when a held key is let go. */
const MOST_STEPS_WAITING = 8;

export interface Loaded {
  /** Null for Kirsch's game. */
  program: Program | null;
  layout: Layout;
  byWorkbench: boolean;
}

let loaded: Loaded | undefined;
let catalogue: Promise<Catalogue> | undefined;

export function getCatalogue(): Promise<Catalogue> {
  catalogue ??= python.catalogue({});
  return catalogue;
}

export function loadedProgram(): Loaded | undefined {
  return loaded;
}

export interface Console {
  wants(): Wants;
  /** Makes sure that the right program is loaded, and says whether it is. */
  prepare(): Promise<boolean>;
  show(report: Report): void;
}

export class Operator {
  /** Pulses a second, or null for flat out. */
  rate: number | null = null;
  status: Status | undefined;
  onChange = () => {};
  private run: symbol | undefined;
  private pulsesOwed = 0;
  private stepsWaiting = 0;

  constructor(private readonly console: Console) {}

  get running(): boolean {
    return this.run !== undefined;
  }

  /** The share of the coming pulse that has gone by. */
  get drift(): number {
    return this.running ? Math.min(this.pulsesOwed, 1) : 0;
  }

  async load(order: Order, byWorkbench = false): Promise<void> {
    loaded = { program: order.program, layout: await python.load(order), byWorkbench };
    await this.refresh();
  }

  async refresh(): Promise<void> {
    this.deliver(await python.report(this.asking()));
  }

  async restart(): Promise<void> {
    this.pause();
    if (await this.console.prepare()) this.deliver(await python.restart(this.asking()));
  }

  async step(stride: Stride, backward = false): Promise<void> {
    this.pause();
    if (this.stepsWaiting >= MOST_STEPS_WAITING) return;
    this.stepsWaiting++;
    try {
      if (!(await this.console.prepare())) return;
      this.deliver(await python.step({ stride, backward, ...this.asking() }));
    } finally {
      this.stepsWaiting--;
    }
  }

  pause(): void {
    this.run = undefined;
    this.onChange();
  }

  /** Pauses, and shows where that was. */
  async stop(): Promise<void> {
    this.pause();
    if (loaded) await this.refresh();
  }

  /** Runs until paused or stopped. A machine that has halted starts again from the beginning. */
  async go(): Promise<void> {
    const run = Symbol();
    this.run = run;
    this.onChange();
    try {
      if (!(await this.console.prepare())) return;
      if (this.status?.stop === "halt") this.deliver(await python.restart(this.asking()));
      await this.keepPace(run);
    } finally {
      if (this.run === run) this.pause();
    }
  }

  private async keepPace(run: symbol): Promise<void> {
    let then = performance.now();
    let frame = new Promise<number>(requestAnimationFrame);
    this.pulsesOwed = 0;
    while (this.run === run) {
      const { rate } = this;
      let pulses = null;
      if (rate !== null) {
        const now = await frame;
        // Asked for before the call, so that an answer that comes late does not lose a frame.
        frame = new Promise<number>(requestAnimationFrame);
        if (this.run !== run) return;
        const seconds = Math.min(Math.max(now - then, 0) / 1000, LONGEST_LAG_SECONDS);
        this.pulsesOwed += seconds * rate;
        then = now;
        pulses = Math.floor(this.pulsesOwed);
        if (pulses === 0) continue;
      }
      const report = await python.advance({ pulses, ...this.asking() });
      this.pulsesOwed -= pulses ?? 0;
      if (report.status.stop && this.run === run) this.run = undefined;
      this.deliver(report);
    }
  }

  private asking(): Asking {
    return { wants: this.console.wants() };
  }

  private deliver(report: Report): void {
    this.status = report.status;
    this.console.show(report);
    this.onChange();
  }
}
