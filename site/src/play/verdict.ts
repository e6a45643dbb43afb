// What the animal tells a visitor at the end of a game.
import { type Child, h } from "../shell/dom";
import type { Verdict } from "./calls";
import { formatPercent } from "./format";

export function describeVerdict(verdict: Verdict): Child {
  const { formula, fit, habits } = verdict;
  return [
    h("h2", { class: "typed" }, formula === null ? "It found no rule" : "It found your rule"),
    h("p", { class: "rule" }, verdict.rule),
    formula !== null &&
      h(
        "p",
        {},
        `That fits ${formatPercent(fit ?? 0)} of your moves. As a formula, it is `,
        h("code", {}, formula),
        ".",
      ),
    h("p", {}, verdict.score),
    habits.length > 0 &&
      h(
        "ul",
        {},
        habits.map((habit) => h("li", {}, habit)),
      ),
    h(
      "p",
      { class: "soft" },
      formula === null &&
        "Try again with a simple rule in mind, such as “change whenever I am caught”. ",
      "Kirsch ended his notes by proposing this demonstration: the computer could “tell that " +
        "opponent the logical formula for the strategy he is using!” ",
      `The whole game kept SEAC busy for ${verdict.machine_time}.`,
    ),
  ];
}
