import { h } from "../shell/dom";

const TERMS = {
  kirsch: "The animal.",
  explorer: "Learns as the animal does, but moves at random.",
  steadfast: "The animal, but it stops gambling once it is fairly sure.",
  champion: "A much quicker learner, of our own.",
  "shannon, seer": "Claude Shannon’s and David Hagelbarger’s machines.",
  random: "A fair coin.",
  inverse:
    "Plays the opposite of the learner’s last move for that percentage of the time, and otherwise at random.",
  echo: "Repeats the learner’s move of that many plays ago.",
  debruijn: "Repeats a cycle in which each run of that many moves occurs once.",
  rule: "A formula. o1 is the opponent’s last move and a2 the learner’s move before last, joined by & (and), | (or), ^ (differ) and ~ (not). Noise is how often a coin replaces it.",
  "Time constant": "How many equal moves take one of the animal’s numbers 63% of its way.",
  Stimulus:
    "What the animal sees. pairs:4 is both players’ last four moves, and opponent:4 the opponent’s alone.",
  Forgetting: "Every so many trials, each number shrinks toward 0 by that fraction, such as 1/16.",
  Seed: "One seed always gives one game.",
};

export function glossary(): HTMLElement {
  const entries = Object.entries(TERMS).map(([term, meaning]) =>
    h("div", {}, h("dt", {}, term), h("dd", {}, meaning)),
  );
  return h(
    "section",
    { class: "inside" },
    h("h2", {}, "The players and the settings"),
    h("dl", { class: "glossary" }, entries),
  );
}
