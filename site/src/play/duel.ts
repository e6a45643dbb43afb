// A game between two routines, drawn while it is played.
import "./scoreboard.css";
import { h, reducedMotion, setChildren } from "../shell/dom";
import { announce } from "../shell/notices";
import { duel, type GameOptions, type Stretch } from "./calls";
import { formatCount } from "./format";
import { LeadChart } from "./lead-chart";
import { NumberGrid } from "./number-grid";
import { Scores } from "./scores";

const LONGEST_FRAME_SECONDS = 0.1;
const STILL_SECONDS = 1; // between pictures, for a visitor who wants less motion

let places = 0;

export class Duel {
  /** How many times as fast as in 1954. 0 pauses the game, and Infinity is flat out. */
  speed = Number.POSITIVE_INFINITY;
  private readonly place = ++places;
  private readonly scores = new Scores("Learner", "Opponent");
  private readonly chart = new LeadChart("Learner ahead", "Opponent ahead");
  private readonly numbers = new NumberGrid("opponent", "animal");
  private readonly settings = h("p", { class: "soft" });
  private readonly status = h("p", { class: "duel-status" });
  readonly element = h(
    "div",
    { class: "duel" },
    h("div", {}, this.scores.element, this.chart.element, this.status, this.settings),
    this.numbers.element,
  );

  constructor() {
    this.numbers.element.prepend(h("p", { class: "typed" }, "The learner’s numbers"));
    this.numbers.reset([]);
  }

  /** Plays a game to its end. It rejects if the options are wrong, or a player breaks a rule. */
  async run(options: GameOptions, signal?: AbortSignal): Promise<Stretch> {
    const { place } = this;
    const opening = await duel.begin({ place, options }, { signal });
    this.scores.name(opening.learner, opening.opponent);
    this.element.classList.remove("over");
    this.chart.reset();
    this.numbers.reset(opening.stimuli);
    this.settings.textContent = `Settings: ${opening.settings}.`;

    let stretch = await duel.advance({ place, until: 0 }, { signal });
    let unshown = stretch.points;
    let [lastFrame, lastPicture] = [performance.now() / 1000, 0];
    while (!stretch.ending) {
      await this.nextTurn(signal);
      const now = performance.now() / 1000;
      const until = stretch.seconds + this.speed * Math.min(now - lastFrame, LONGEST_FRAME_SECONDS);
      lastFrame = now;
      const next = duel.advance(
        { place, until: Number.isFinite(until) ? until : null },
        { signal },
      );
      if (!reducedMotion.matches || now > lastPicture + STILL_SECONDS) {
        this.show({ ...stretch, points: unshown });
        [unshown, lastPicture] = [[], now];
      }
      stretch = await next;
      unshown.push(...stretch.points);
    }
    this.show({ ...stretch, points: unshown });
    announce(stretch.ending);
    return stretch;
  }

  private async nextTurn(signal?: AbortSignal): Promise<void> {
    if (Number.isFinite(this.speed)) await new Promise(requestAnimationFrame);
    while (this.speed === 0 && !signal?.aborted) await new Promise(requestAnimationFrame);
  }

  private show({ points, score, numbers, machine_time, ending }: Stretch): void {
    this.chart.add(points);
    this.scores.show(score);
    this.numbers.show(numbers);
    const progress = ending ?? `${formatCount(score[0] + score[1])} trials so far.`;
    setChildren(this.status, h("b", {}, progress), ` SEAC would have taken ${machine_time}.`);
    this.element.classList.toggle("over", ending !== null);
  }
}
