import { h } from "../shell/dom";
import type { Score } from "./calls";
import { formatCount } from "./format";

/** The learner's score and its opponent's, side by side. */
export class Scores {
  private readonly names = [h("dt", { class: "typed" }), h("dt", { class: "typed" })] as const;
  private readonly counts = [h("dd", {}, 0), h("dd", {}, 0)] as const;
  readonly element = h(
    "dl",
    { class: "scores" },
    h("div", {}, this.names[0], this.counts[0]),
    h("div", {}, this.names[1], this.counts[1]),
  );

  constructor(learner: string, opponent: string) {
    this.name(learner, opponent);
  }

  name(learner: string, opponent: string): void {
    this.names[0].textContent = learner;
    this.names[1].textContent = opponent;
  }

  show([learner, opponent]: Score): void {
    this.counts[0].textContent = formatCount(learner);
    this.counts[1].textContent = formatCount(opponent);
  }
}
