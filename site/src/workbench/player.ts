// A player of the visitor's own, tried in a whole game.
import { Duel } from "../play/duel";
import { h, setChildren } from "../shell/dom";
import { isCancellation, messageOf } from "../shell/notices";
import { button, type Desk } from "./desk";
import { type Program, SEATS } from "./program";
import type { Language } from "./python";

const SEAT_LABELS = { opponent: "against the animal", learner: "in the animal’s place" };

export class PlayerPane {
  private readonly duel = new Duel();
  private readonly fault = h("p", { class: "error", role: "alert" });
  private readonly start = button("Play a game", () => this.toggle());
  private readonly seat = h(
    "select",
    {
      "aria-label": "Seat",
      onchange: () => this.desk.change({ seat: SEATS[this.seat.selectedIndex] }),
    },
    SEATS.map((seat) => h("option", { value: seat }, SEAT_LABELS[seat])),
  );
  private game: AbortController | undefined;
  readonly element = h(
    "section",
    { class: "card player", hidden: true, "aria-label": "Your player" },
    h("div", { class: "row" }, this.start, this.seat),
    this.fault,
    this.duel.element,
    h("small", {}, "This file is a player. Run and step go through the same game in the debugger."),
  );

  constructor(
    private readonly desk: Desk,
    private readonly language: Promise<Language>,
  ) {
    this.start.classList.add("primary");
  }

  /** Forgets the last game, which was another program's. */
  clear({ seat }: Program): void {
    this.stop();
    this.seat.value = seat;
    this.element.hidden = this.duel.element.hidden = true;
    setChildren(this.fault);
  }

  stop(): void {
    this.game?.abort();
  }

  async toggle(): Promise<void> {
    const { program } = this.desk;
    if (this.game || !program) return this.stop();
    const { name, text, seat, model } = program;
    this.game = new AbortController();
    this.start.textContent = "Stop the game";
    this.duel.element.hidden = false;
    setChildren(this.fault);
    try {
      const { game } = await this.language;
      await this.duel.run({ [seat]: { name, text }, model, ...game }, this.game.signal);
    } catch (error) {
      if (isCancellation(error)) return;
      this.duel.element.hidden = true;
      setChildren(this.fault, messageOf(error));
    } finally {
      this.game = undefined;
      this.start.textContent = "Play a game";
    }
  }
}
