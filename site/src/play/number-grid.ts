// The learner's conditioning numbers, each coloured as the coin that it expects.
import { h, setChildren } from "../shell/dom";
import type { Stimulus } from "./calls";
import { formatSigned } from "./format";

const MOST_LABELLED = 32;

export class NumberGrid {
  private readonly grid = h("div");
  readonly element = h(
    "figure",
    { class: "numbers" },
    this.grid,
    h(
      "figcaption",
      {},
      h("span", {}, "−1: it expects 0"),
      h("span", { class: "ramp" }),
      h("span", {}, "+1: it expects 1"),
    ),
  );
  private cells: HTMLElement[] = [];
  private values: number[] = [];
  private stimuli: Stimulus[] = [];

  constructor(
    private readonly opponent: string,
    private readonly animal: string,
  ) {}

  /** `stimuli` is empty if the learner's numbers are not one for each stimulus. */
  reset(stimuli: Stimulus[], count = stimuli.length): void {
    this.stimuli = stimuli;
    this.values = [];
    this.cells = Array.from({ length: count }, () => h("div"));
    this.element.hidden = count === 0;
    this.grid.className = this.labelled ? "labelled" : "dense";
    this.grid.role = this.labelled ? "list" : "img";
    this.grid.ariaLabel = `The learner’s ${count} numbers`;
    setChildren(this.grid, this.cells);
    this.show(Array(count).fill(0));
  }

  show(numbers: number[]): void {
    if (numbers.length !== this.cells.length) this.reset([], numbers.length);
    for (const [index, value] of numbers.entries()) this.set(index, value);
  }

  set(index: number, value: number): void {
    const cell = this.cells[index];
    if (!cell || this.values[index] === value) return;
    this.values[index] = value;
    const strength = Math.round(Math.min(Math.abs(value), 1) * (this.labelled ? 55 : 100));
    cell.style.background = `color-mix(in srgb, var(--coin-${+(value > 0)}) ${strength}%, var(--sheet))`;
    const rows = this.rowsOf(index);
    if (this.labelled) {
      cell.role = "listitem";
      const label = rows.map((row) => h("span", {}, row));
      setChildren(cell, h("small", {}, label), h("b", {}, formatSigned(value)));
    } else {
      cell.title = [...rows, formatSigned(value)].join("\n");
    }
  }

  highlight(index: number): void {
    for (const [place, cell] of this.cells.entries())
      cell.ariaCurrent = place === index ? "true" : null;
  }

  private get labelled(): boolean {
    return this.stimuli.length > 0 && this.stimuli.length <= MOST_LABELLED;
  }

  private rowsOf(index: number): string[] {
    const { opponent = [], animal = [] } = this.stimuli[index] ?? {};
    const row = (name: string, moves: number[]) =>
      moves.length ? [`${name} ${moves.join("")} `] : [];
    return [...row(this.opponent, opponent), ...row(this.animal, animal)];
  }
}
