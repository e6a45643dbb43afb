// What the animal tells a visitor at the end of a game.
import { type Child, h } from "../shell/dom";
import type { Verdict } from "./calls";
import { formatPercent } from "./format";

export function describeVerdict({ rule, formula, fit, score, habits }: Verdict): Child {
  return [
    h("h2", { class: "typed" }, formula === null ? "It found no rule" : "It found your rule"),
    h("p", { class: "rule" }, rule),
    formula === null
      ? h("p", {}, "Try again with a simple rule in mind, such as “change whenever I am caught”.")
      : describeFormula(formula, fit ?? 0),
    h("p", {}, score),
    habits.length > 0 &&
      h(
        "ul",
        {},
        habits.map((habit) => h("li", {}, habit)),
      ),
    h(
      "p",
      { class: "soft" },
      "Kirsch ended his notes by proposing this demonstration. The computer could “tell that " +
        "opponent the logical formula for the strategy he is using!”",
    ),
  ];
}

function describeFormula(formula: string, fit: number): HTMLElement {
  const href = `#play/watch?${new URLSearchParams({ opponent: `rule:${formula}` })}`;
  return h(
    "p",
    {},
    `That fits ${formatPercent(fit)} of your moves. Its formula is `,
    h("code", {}, formula),
    ", and you can ",
    h("a", { href }, "watch a routine play by it"),
    ".",
  );
}
