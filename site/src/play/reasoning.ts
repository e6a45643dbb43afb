// What went on inside the animal during one trial, in three steps.
import { type Child, h, setChildren } from "../shell/dom";
import type { Move, Stimulus, Trial } from "./calls";
import { formatPercent, formatSigned } from "./format";

export function coin(move: Move): HTMLElement {
  return h("span", { class: `coin coin-${move}` }, move);
}

export class Reasoning {
  private readonly saw = h("div");
  private readonly odds = h("div");
  private readonly learned = h("div");
  readonly element = h(
    "ol",
    { class: "reasoning" },
    h("li", {}, h("h3", {}, "What it saw"), this.saw),
    h("li", {}, h("h3", {}, "The odds it gave"), this.odds),
    h("li", {}, h("h3", {}, "The number that moved"), this.learned),
  );

  constructor() {
    this.reset();
  }

  reset(): void {
    setChildren(this.saw, note("It looks at the last few moves. Kirsch called them the stimulus."));
    setChildren(this.odds, note("It keeps a number for each stimulus, and bets as that leans."));
    setChildren(this.learned, note("Then it moves that one number toward what you played."));
  }

  show(trial: Trial, stimulus: Stimulus): void {
    const imagined = trial.number <= stimulus.opponent.length;
    setChildren(
      this.saw,
      h(
        "div",
        { class: "seen" },
        movesRow("You", stimulus.opponent),
        movesRow("It", stimulus.animal),
      ),
      note(imagined ? "Moves from before the game are made up." : "The newest are on the right."),
    );
    const [zero, one] = [formatPercent(1 - trial.odds), formatPercent(trial.odds)];
    setChildren(
      this.odds,
      h(
        "div",
        { class: "odds", "aria-hidden": "true" },
        coin(0),
        h("span", { class: "bar", style: `--split: ${zero}` }),
        coin(1),
      ),
      note(`${zero} for 0, and ${one} for 1. It drew lots, and played ${trial.animal}.`),
    );
    const place = (number: number) => `${(number + 1) * 50}%`;
    setChildren(
      this.learned,
      h(
        "div",
        { class: "scale", "aria-hidden": "true" },
        "−1",
        h("span", { style: `--before: ${place(trial.before)}; --after: ${place(trial.after)}` }),
        "+1",
      ),
      note(
        `You played ${trial.person}, so it went from ${formatSigned(trial.before)} to `,
        h("b", {}, formatSigned(trial.after)),
        ".",
      ),
    );
  }
}

function movesRow(name: string, moves: Move[]): Child {
  return moves.length > 0 && h("div", {}, h("span", { class: "typed" }, name), moves.map(coin));
}

function note(...text: Child[]): HTMLElement {
  return h("p", {}, text);
}
