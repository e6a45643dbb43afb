// The view called The machine: the drawing, and the controls that set it going.
import { h, reducedMotion, setChildren } from "../shell/dom";
import { announce } from "../shell/notices";
import type { View } from "../shell/view";
import { plainProgram } from "../workbench/program";
import { Counters, restartButton, runButton, runLabel, setText, stepper } from "./controls";
import { Drawing } from "./drawing";
import { Loudspeaker } from "./loudspeaker";
import { getCatalogue, loadedProgram, Operator } from "./operator";
import type { Report, Speed } from "./protocol";
import "./machine.css";

const GAME = "game";
const WORKBENCH = "workbench";
const FIRST_SPEED = 3;
const STRIDES = ["pulse", "minor cycle", "order"] as const;
/** Above this many pulses a second, pulses move too far between frames to glide. */
const FASTEST_GLIDE = 60;
/** Above this many, steps go by too quickly to be read. */
const FASTEST_COMMENTARY = 200;
const TOO_FAST = "Slow the machine down, or stop it, to follow each step.";
const REDUCED_MOTION_MS = 1000;

export function mount(root: HTMLElement): View {
  return new MachineView(root);
}

class MachineView implements View {
  private readonly operator: Operator = new Operator({
    wants: () => ({
      picture: true,
      line: this.drawing.choices.line,
      sound: this.loudspeaker && { rate: this.operator.rate },
    }),
    prepare: async () => loadedProgram() !== undefined,
    show: (report) => this.receive(report),
  });
  private readonly drawing = new Drawing(() => this.operator.refresh());
  private readonly counters = new Counters();
  private readonly narration = h("p", { class: "narration" }, "The machine is warming up.");
  private readonly run = runButton(this.operator);
  private readonly programs = h("select", {
    "aria-label": "Program",
    onchange: () => this.choose(this.programs.value),
  });
  private readonly speed = h("input", {
    type: "range",
    "aria-label": "Speed",
    oninput: () => this.setSpeed(),
  });
  private readonly speedLabel = h("span", { "aria-hidden": "true" });
  private readonly sound = h(
    "button",
    { type: "button", "aria-pressed": "false", onclick: () => this.setSound(!this.loudspeaker) },
    "Loudspeaker",
  );
  private speeds: Speed[] = [];
  private loudspeaker: Loudspeaker | undefined;
  private undrawn: Report | undefined;
  private drawnAt = 0;
  private frame = 0;
  private shown = false;

  constructor(root: HTMLElement) {
    const { operator } = this;
    operator.onChange = () => {
      setText(this.run, runLabel(operator));
      this.frame ||= requestAnimationFrame((now) => this.paint(now));
    };
    root.append(
      h(
        "div",
        { class: "introduction" },
        h("h1", {}, "The machine"),
        h(
          "p",
          { class: "soft" },
          "Every bit here comes from the running circuit. Point at a part to learn what it is, and how we know.",
        ),
        h("div", { class: "row" }, this.programs, restartButton(operator), this.sound),
      ),
      h(
        "div",
        { class: "case" },
        h(
          "div",
          { class: "console" },
          h(
            "div",
            { class: "row transport", role: "group", "aria-label": "Controls" },
            this.run,
            h("div", { class: "speed" }, this.speed, this.speedLabel),
            h(
              "div",
              { class: "steppers" },
              STRIDES.map((stride) => stepper(operator, stride)),
            ),
          ),
          this.narration,
          this.counters.element,
        ),
        this.drawing.element,
      ),
    );
  }

  async show(detail: string): Promise<void> {
    this.shown = true;
    const { speeds, examples, demonstration } = await getCatalogue();
    if (!this.shown) return;
    const firstVisit = this.speeds.length === 0;
    this.speeds = speeds;
    if (firstVisit) Object.assign(this.speed, { max: speeds.length - 1, value: FIRST_SPEED });
    this.setSpeed();

    const loaded = loadedProgram();
    const option = (value: string, label: string) => h("option", { value }, label);
    setChildren(
      this.programs,
      loaded?.byWorkbench && option(WORKBENCH, `From the Workbench: ${loaded.program?.name}`),
      option(GAME, "Kirsch’s animal at play"),
      examples.map(({ name, title }) => option(name, title)),
    );
    if (loaded && !detail) {
      this.programs.value = loaded.byWorkbench ? WORKBENCH : (loaded.program?.name ?? GAME);
      return this.operator.refresh();
    }
    const known = detail === GAME || examples.some(({ name }) => name === detail);
    await this.choose(known ? detail : demonstration);
    if (detail && !known)
      throw new Error("This link names no example of ours, so here is another.");
    if (this.shown && !reducedMotion.matches) void this.operator.go();
  }

  hide(): void {
    this.shown = false;
    this.operator.pause();
    this.setSound(false);
  }

  private async choose(name: string): Promise<void> {
    this.programs.value = name;
    this.programs.querySelector(`[value=${WORKBENCH}]`)?.remove();
    const example = (await getCatalogue()).examples.find((each) => each.name === name);
    const program = example ? plainProgram(example.name, example.text) : null;
    await this.operator.load({ program, files: {}, breakpoints: [] });
  }

  private setSpeed(): void {
    const speed = this.speeds[this.speed.valueAsNumber];
    if (!speed) return;
    this.operator.rate = speed.rate;
    this.speed.ariaValueText = this.speedLabel.textContent = speed.label;
  }

  private setSound(on: boolean): void {
    this.loudspeaker?.close();
    this.loudspeaker = on ? new Loudspeaker() : undefined;
    this.sound.ariaPressed = String(on);
  }

  private receive(report: Report): void {
    this.undrawn = report;
    if (report.sound) this.loudspeaker?.play(report.sound);
  }

  private paint(now: number): void {
    const { running, rate, drift } = this.operator;
    this.frame = running ? requestAnimationFrame((next) => this.paint(next)) : 0;
    const still = reducedMotion.matches;
    if (running && still && now - this.drawnAt < REDUCED_MOTION_MS) return;
    const gliding = !still && rate !== null && rate < FASTEST_GLIDE;
    const report = this.undrawn;
    const layout = loadedProgram()?.layout;
    if (!layout || (running && !gliding && !report)) return;
    this.undrawn = undefined;
    this.drawnAt = now;
    this.drawing.setLayout(layout);
    this.drawing.blurred = running && (rate === null || rate > FASTEST_COMMENTARY);
    this.drawing.draw(report?.picture, gliding ? drift : 0);
    if (!report?.picture) return;
    this.counters.show(report.status);
    const narration = `${report.status.news} ${report.picture.narration}`.trim();
    setText(this.narration, this.drawing.blurred ? TOO_FAST : narration);
    if (!running) announce(narration);
  }
}
