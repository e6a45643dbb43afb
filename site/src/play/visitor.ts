// The first screen: a visitor's game against the animal.
import { h, isShortcut, setChildren } from "../shell/dom";
import { field, select } from "../shell/fields";
import { announce, showError } from "../shell/notices";
import { type Move, type Stimulus, type Trial, visitor } from "./calls";
import { LeadChart } from "./lead-chart";
import { NumberGrid } from "./number-grid";
import { coin, Reasoning } from "./reasoning";
import { Scores } from "./scores";
import { describeVerdict } from "./verdict";

const KEYS = new Map<string, Move>([
  ["0", 0],
  ["ArrowLeft", 0],
  ["1", 1],
  ["ArrowRight", 1],
]);
const FRESH_SEEDS = 1_000_000;

export class VisitorGame {
  private readonly scores = new Scores("The animal", "You");
  private readonly chart = new LeadChart("The animal ahead", "You ahead");
  private readonly numbers = new NumberGrid("you", "it");
  private readonly reasoning = new Reasoning();
  private readonly outcome = h("p", { class: "outcome" });
  private readonly count = h("span", { class: "typed" });
  private readonly finishButton = h(
    "button",
    { type: "button", onclick: () => this.finish() },
    "End here: what is my rule?",
  );
  private readonly coins = [this.coinButton(0, "←"), this.coinButton(1, "→")] as const;
  private readonly table = h(
    "div",
    { class: "table" },
    h(
      "div",
      { class: "coins", role: "group", "aria-label": "Your move" },
      this.coins[0],
      this.coins[1],
    ),
    this.outcome,
    h("div", { class: "row" }, this.count, this.finishButton),
  );
  private readonly verdict = h("section", {
    class: "verdict",
    tabindex: -1,
    "aria-label": "The animal’s verdict",
  });
  private readonly length = select({ 50: "50 trials", 100: "100 trials", 300: "300 trials" });
  private readonly stimulus = select({
    "pairs:2": "Both players’ last 2 moves",
    "pairs:1": "Both players’ last move",
    "opponent:3": "Your last 3 moves",
    "opponent:5": "Your last 5 moves",
  });
  readonly element = h(
    "div",
    {},
    h(
      "div",
      { class: "stage" },
      h(
        "div",
        {},
        h("h1", {}, "Outwit a learning machine of 1954"),
        h(
          "p",
          { class: "lede" },
          "In 1954 Russell Kirsch put an “animal” in the memory of SEAC, one of the first " +
            "stored-program computers, and it learned to match pennies. Choose 0 or 1. " +
            "It has chosen already, and it wins if you match.",
        ),
        this.table,
        this.verdict,
      ),
      h(
        "section",
        { class: "card", "aria-label": "The score" },
        this.scores.element,
        this.chart.element,
      ),
    ),
    h(
      "section",
      { class: "inside" },
      h("h2", {}, "Inside the animal"),
      this.reasoning.element,
      h("h3", {}, "All that it knows about you"),
      this.numbers.element,
    ),
    h(
      "div",
      { class: "fields", onchange: () => this.begin() },
      field("Start a game of", this.length),
      field("in which it sees", this.stimulus),
    ),
  );
  private stimuli: Stimulus[] = [];
  private movesLeft = 0;
  private seed?: string;
  /** Moves are taken at once, even before Python has started, and answered in order. */
  private turns = Promise.resolve();

  constructor() {
    addEventListener("keydown", (event) => {
      const move = KEYS.get(event.key);
      if (move === undefined || event.repeat || !isShortcut(event) || !this.table.offsetParent)
        return;
      event.preventDefault();
      this.play(move);
    });
  }

  /** Begins the first game, or another if the address names a new seed. */
  show(seed?: string): void {
    if (this.seed !== undefined && (seed ?? this.seed) === this.seed) return;
    this.seed = seed ?? "";
    this.begin();
  }

  private begin(): void {
    const trials = Number(this.length.value);
    const fresh = {
      trials,
      stimulus: this.stimulus.value,
      seed: Math.floor(Math.random() * FRESH_SEEDS),
    };
    const options = { ...fresh, seed: this.seed || fresh.seed };
    this.movesLeft = trials;
    this.showStart();
    this.inTurn(async () => {
      const { stimuli, band } = await visitor.begin({ options }).catch((error) => {
        showError(error); // the link's seed is bad, which need not spoil the game
        return visitor.begin({ options: fresh });
      });
      this.stimuli = stimuli;
      this.chart.reset(band);
      this.numbers.reset(stimuli);
    });
  }

  private showStart(): void {
    this.table.hidden = false;
    this.verdict.hidden = this.finishButton.hidden = true;
    this.scores.show([0, 0]);
    this.reasoning.reset();
    this.count.textContent = `A game is ${this.length.value} trials`;
    setChildren(this.outcome, "Try to be random, or follow a rule and see if it can tell.");
  }

  private play(move: Move): void {
    if (this.movesLeft === 0) return;
    this.movesLeft -= 1;
    if (this.stimuli.length === 0)
      setChildren(this.outcome, "It will answer as soon as it is warm.");
    this.inTurn(async () => this.showTrial(await visitor.move({ move })));
    if (this.movesLeft === 0) this.finish();
  }

  private showTrial(trial: Trial): void {
    const result = trial.matched ? "It caught you." : "You escaped.";
    setChildren(
      this.outcome,
      h("span", {}, "You ", coin(trial.person)),
      h("span", {}, "It ", coin(trial.animal)),
      h("b", { class: trial.matched ? "caught" : "escaped" }, result),
    );
    this.count.textContent = `Trial ${trial.number} of ${this.length.value}`;
    this.finishButton.hidden = false;
    this.scores.show(trial.score);
    this.chart.add([trial.point]);
    this.numbers.set(trial.stimulus, trial.after);
    this.numbers.highlight(trial.stimulus);
    this.reasoning.show(trial, this.stimuli[trial.stimulus] as Stimulus);
    announce(
      `It played ${trial.animal}. ${result} The animal ${trial.score[0]}, you ${trial.score[1]}.`,
    );
  }

  private finish(): void {
    this.movesLeft = 0;
    this.inTurn(async () => {
      const verdict = await visitor.finish({});
      const again = () => {
        this.begin();
        this.coins[0].focus();
      };
      setChildren(
        this.verdict,
        describeVerdict(verdict),
        h("button", { type: "button", class: "primary", onclick: again }, "Play again"),
      );
      this.table.hidden = true;
      this.verdict.hidden = false;
      this.verdict.focus();
    });
  }

  private inTurn(step: () => Promise<void>): void {
    this.turns = this.turns.then(step).catch(showError);
  }

  private coinButton(move: Move, arrow: string): HTMLButtonElement {
    return h(
      "button",
      {
        type: "button",
        "aria-label": `Play ${move}`,
        "aria-keyshortcuts": String(move),
        onclick: () => this.play(move),
      },
      coin(move),
      h("small", {}, h("kbd", {}, move), " or ", h("kbd", {}, arrow)),
    );
  }
}
