// Any two players, with every setting of `seac play`. The address holds the settings.
import { h, setChildren } from "../shell/dom";
import { field, select } from "../shell/fields";
import { isCancellation, messageOf } from "../shell/notices";
import { duel } from "./calls";
import { Duel } from "./duel";
import { glossary } from "./glossary";
import { HISTORIC_GAMES } from "./history";
import { PlayerChoice } from "./player-choice";

const SETTINGS: [name: string, label: string, usual: string][] = [
  ["timeConstant", "Time constant", "4"],
  ["stimulus", "Stimulus", "pairs:4"],
  ["lead", "Stop at a lead of", "250"],
  ["trials", "Stop after trials", "no limit"],
  ["forget", "Fraction to forget", "0"],
  ["forgetEvery", "Forget every", "256"],
  ["noise", "A rule’s noise, %", "0"],
  ["seed", "Seed", "0"],
];

const SEATS = {
  learner: { label: "Learner", usual: "kirsch" },
  opponent: { label: "Opponent", usual: "inverse:25" },
};

export class Watch {
  private readonly duel = new Duel();
  private readonly learner = new PlayerChoice(SEATS.learner.label);
  private readonly opponent = new PlayerChoice(SEATS.opponent.label);
  private readonly inputs = SETTINGS.map(([name, , usual]) =>
    h("input", { name, placeholder: usual, autocapitalize: "off", spellcheck: "false" }),
  );
  private readonly speed = select({
    1: "As in 1954",
    30: "30 times as fast as in 1954",
    Infinity: "Flat out",
  });
  private readonly pause = h(
    "button",
    { type: "button", disabled: true, onclick: () => this.setPaused(!this.paused) },
    "Pause",
  );
  private readonly problem = h("div", { role: "alert" });
  private readonly gameLinks = HISTORIC_GAMES.map(({ title, query }) =>
    h("a", { class: "button", href: `#play/watch?${query}` }, title),
  );
  private readonly story = h("p", { class: "story" });
  readonly element = h(
    "div",
    {},
    h("h1", {}, "Watch two players"),
    h(
      "p",
      { class: "lede" },
      "Kirsch also set the animal against other routines. Both players run on the machine, and " +
        "you can see each of the animal’s numbers as it learns.",
    ),
    h("nav", { class: "row games", "aria-label": "Games from the 1950s" }, this.gameLinks),
    h(
      "div",
      { class: "watch" },
      h("div", { class: "card" }, this.story, this.problem, this.duel.element),
      h(
        "form",
        { onsubmit: (event) => this.submit(event), "aria-label": "Settings" },
        h("div", { class: "row" }, h("button", { class: "primary" }, "Start"), this.pause),
        h(
          "div",
          { class: "fields" },
          field("Speed", this.speed),
          this.learner.fields,
          this.opponent.fields,
          SETTINGS.map(([, label], index) => field(label, this.inputs[index] as HTMLElement)),
        ),
      ),
    ),
    glossary(),
  );
  private readonly offered = duel.players({}).then(({ learners, opponents }) => {
    this.learner.offer(learners);
    this.opponent.offer(opponents);
  });
  private running = new AbortController();
  private paused = false;

  constructor() {
    this.speed.value = "30";
    this.speed.onchange = () => this.setPaused(this.paused);
  }

  /** Plays the game that `query` describes. */
  async show(query: URLSearchParams): Promise<void> {
    this.stop();
    this.running = new AbortController();
    const { signal } = this.running;
    this.tellStory(query);
    await this.offered;
    this.learner.choose(query.get("learner") ?? SEATS.learner.usual);
    this.opponent.choose(query.get("opponent") ?? SEATS.opponent.usual);
    for (const input of this.inputs) input.value = query.get(input.name) ?? "";
    setChildren(this.problem);
    this.setPaused(false);
    this.pause.disabled = false;
    try {
      await this.duel.run(Object.fromEntries(query), signal);
    } catch (error) {
      if (isCancellation(error)) return;
      setChildren(this.problem, h("div", { class: "notice" }, h("p", {}, messageOf(error))));
    }
    this.pause.disabled = true;
  }

  stop(): void {
    this.running.abort();
  }

  private tellStory(query: URLSearchParams): void {
    const asked = decodeURIComponent(String(query));
    const shown = asked ? HISTORIC_GAMES.findIndex((game) => game.query === asked) : 0;
    for (const [index, link] of this.gameLinks.entries())
      link.ariaCurrent = index === shown ? "true" : null;
    this.story.textContent = HISTORIC_GAMES[shown]?.story ?? "";
  }

  private submit(event: Event): void {
    event.preventDefault();
    const query = new URLSearchParams({
      learner: this.learner.value,
      opponent: this.opponent.value,
    });
    for (const { name, value } of this.inputs) if (value.trim()) query.set(name, value);
    history.replaceState(null, "", `#play/watch?${query}`);
    this.show(query);
  }

  private setPaused(paused: boolean): void {
    this.paused = paused;
    this.pause.textContent = paused ? "Go on" : "Pause";
    this.duel.speed = paused ? 0 : Number(this.speed.value);
  }
}
