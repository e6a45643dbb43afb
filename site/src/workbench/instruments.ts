// Keeps the Workbench's readings of the machine up to date.
import { Counters, setText } from "../machine/controls";
import type { Status } from "../machine/protocol";
import { h } from "../shell/dom";
import { announce } from "../shell/notices";
import { MemoryPane, OutputPane } from "./panes";
import { python } from "./python";

/** While the machine runs, the paper and the memory are fetched this often. */
const PANES_EVERY_MS = 400;

export class Instruments {
  private readonly position = h("p", { class: "position" });
  private readonly counters = new Counters();
  private fetchedAt = 0;
  private clearings = 0;
  readonly summary = h("div", { class: "case" }, this.position, this.counters.element);
  readonly output = new OutputPane();
  readonly memory = new MemoryPane();
  readonly unread = h("small");

  say(text: string): void {
    setText(this.position, text);
  }

  async show(status: Status, running: boolean): Promise<void> {
    const next = status.stop === "halt" ? "" : `Next: ${status.order}`;
    this.say(running ? "Running…" : `${status.news} ${next}`.trim());
    if (!running) announce(this.position.textContent);
    setText(this.unread, `Words not read yet: ${status.wordsUnread.toLocaleString("en")}`);
    this.counters.show(status);
    if (running && performance.now() - this.fetchedAt < PANES_EVERY_MS) return;
    this.fetchedAt = performance.now();
    const { clearings } = this;
    const [output, words] = await Promise.all([python.output({}), python.memory({})]);
    if (clearings !== this.clearings) return;
    this.output.show(output);
    this.memory.show(words);
  }

  clear(text: string): void {
    this.clearings++;
    this.say(text);
    setText(this.unread, "");
    this.counters.clear();
    this.output.show({ paper: "", wire: "", whole: true });
    this.memory.show([]);
  }
}
