// The view called Workbench: an editor, beside the machine that runs what is in it.
import { restartButton, runButton, runLabel, setText, stepper } from "../machine/controls";
import { loadedProgram, Operator } from "../machine/operator";
import type { Status } from "../machine/protocol";
import { h, setChildren } from "../shell/dom";
import { announce, showError } from "../shell/notices";
import type { View } from "../shell/view";
import { button, Desk } from "./desk";
import { Editor } from "./editor";
import { Instruments } from "./instruments";
import { readLink } from "./link";
import { commandPane } from "./panes";
import { PlayerPane } from "./player";
import { type Program, sameContent } from "./program";
import { type MadeFile, type Problem, python } from "./python";
import { download } from "./transfer";
import "./workbench.css";

const CHECK_AFTER_MS = 400;

const CANNOT_RUN = "This cannot run until its mistakes are mended.";
const MODEL_HINT = "A machine that SEAC might have been gets the same results in another time.";

export function mount(root: HTMLElement): View {
  return new Workbench(root);
}

class Workbench implements View {
  private readonly language = python.language({});
  private readonly desk = new Desk(
    (program) => this.opened(program),
    (program) => this.changed(program),
  );
  private readonly operator: Operator = new Operator({
    wants: () => ({}),
    prepare: () => this.prepare(),
    show: ({ status }) => this.showStatus(status),
  });
  private readonly editor = new Editor({
    edited: (text) => this.desk.change({ text }),
    breakpointsChanged: () => this.sendBreakpoints(),
    run: () => (this.player.element.hidden ? this.run.click() : this.player.toggle()),
  });
  private readonly run = runButton(this.operator);
  private readonly instruments = new Instruments();
  private readonly problems = h("ul", {
    class: "problems",
    "aria-label": "Mistakes",
    "aria-live": "polite",
  });
  private readonly player = new PlayerPane(this.desk, this.language);
  private readonly tape = h("textarea", {
    "aria-label": "Tape",
    rows: 3,
    placeholder: "What the program reads: a number on each line",
    spellcheck: "false",
    oninput: () => this.desk.change({ tape: this.tape.value }),
  });
  private readonly model = h("select", {
    "aria-label": "Model",
    onchange: () => this.desk.change({ model: this.model.value }),
  });
  private loading: { program: Program; done: Promise<boolean> } | undefined;
  private checkTimer = 0;

  constructor(root: HTMLElement) {
    const { operator, desk, instruments } = this;
    operator.onChange = () => this.showRunning();
    const downloads = {
      Snapshot: python.snapshotFile,
      Waveform: python.waveformFile,
      Paper: python.paperFile,
    };
    root.append(
      h(
        "div",
        { class: "introduction" },
        h("h1", {}, "Workbench"),
        desk.choosing(async (name) => (await this.language).starters[name] ?? ""),
      ),
      h(
        "div",
        { class: "row transport", role: "group", "aria-label": "Controls" },
        this.run,
        stepper(operator, "order"),
        restartButton(operator),
        button("Breakpoint", () => this.editor.toggleBreakpoint()),
        button("Watch it in the machine", () => this.watchInMachine()),
      ),
      h(
        "div",
        { class: "bench" },
        h(
          "div",
          { class: "writing" },
          this.editor.element,
          this.problems,
          h(
            "small",
            { class: "keys" },
            h("kbd", {}, "Ctrl"),
            "+",
            h("kbd", {}, "Enter"),
            " runs. ",
            h("kbd", {}, "F9"),
            ", or a click on a line’s number, sets a breakpoint.",
          ),
        ),
        h(
          "div",
          { class: "instruments" },
          instruments.summary,
          this.player.element,
          instruments.output.element,
          instruments.memory.element,
          h("section", {}, h("h2", { class: "typed" }, "Tape"), this.tape, instruments.unread),
          commandPane({ prepare: () => this.prepare(), changed: () => operator.refresh() }),
          h(
            "section",
            {},
            h("h2", { class: "typed" }, "Model"),
            this.model,
            h("small", {}, MODEL_HINT),
          ),
        ),
        desk.keeping(
          ...Object.entries(downloads).map(([label, make]) => button(label, () => this.save(make))),
        ),
      ),
    );
    // Before the editor, which would paste a dropped file into the open one.
    root.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    root.addEventListener("drop", (event) => this.dropped(event), { capture: true });
    void this.language.then((language) => {
      this.editor.learn(language);
      setChildren(
        this.model,
        language.models.map(({ value, label }) => h("option", { value }, label)),
      );
      this.model.value = desk.program?.model ?? "";
    });
  }

  async show(detail: string): Promise<void> {
    if (detail) {
      await readLink(detail).then((program) => this.desk.add(program), showError);
      // A reload must bring back the work as it is by then, and not the link's.
      if (location.hash === `#workbench/${detail}`) history.replaceState(null, "", "#workbench");
    }
    await this.desk.restore();
    if (this.isLoaded) await this.operator.refresh();
    else this.clearInstruments();
  }

  hide(): void {
    this.operator.pause();
    this.player.stop();
  }

  /** Whether the machine holds the open program, as it now reads. */
  private get isLoaded(): boolean {
    const loaded = loadedProgram();
    return loaded?.byWorkbench === true && loaded.program === this.desk.program;
  }

  private opened(program: Program): void {
    this.editor.open(program.text);
    this.player.clear(program);
    this.showProblems([]);
    this.changed(program);
    this.clearInstruments();
  }

  private changed(program: Program): void {
    this.operator.pause();
    this.instruments.say("Changed. Run it to see the effect.");
    if (this.tape.value !== program.tape) this.tape.value = program.tape;
    this.model.value = program.model;
    clearTimeout(this.checkTimer);
    this.checkTimer = setTimeout(() => this.check(program), CHECK_AFTER_MS);
  }

  /** Shows what is wrong with a program, and returns whether that keeps it from running. */
  private async check(program: Program): Promise<boolean> {
    clearTimeout(this.checkTimer);
    const { problems, isPlayer } = await python.check({ program, files: this.desk.files() });
    const hasMistakes = problems.some(({ severity }) => severity === "error");
    if (program === this.desk.program) {
      this.showProblems(problems);
      if (hasMistakes) this.instruments.say(CANNOT_RUN);
      this.player.element.hidden = !isPlayer;
    }
    return hasMistakes;
  }

  private async prepare(): Promise<boolean> {
    const { program } = this.desk;
    if (!program || this.isLoaded) return this.isLoaded;
    if (this.loading?.program !== program) this.loading = { program, done: this.load(program) };
    const { loading } = this;
    const done = await loading.done.finally(() => {
      if (this.loading === loading) this.loading = undefined;
    });
    return done && this.isLoaded;
  }

  private async load(program: Program): Promise<boolean> {
    try {
      if (await this.onlyTheTapeHasGrown(program)) return true;
      this.instruments.clear("Assembling…");
      const order = { program, files: this.desk.files(), breakpoints: this.editor.breakpoints };
      await this.operator.load(order, true);
      return true;
    } catch (error) {
      const hasMistakes = await this.check(program);
      this.instruments.say(hasMistakes ? CANNOT_RUN : "This could not be loaded.");
      if (!hasMistakes) throw error;
      announce(CANNOT_RUN);
      return false;
    }
  }

  /** Then a machine that is waiting for input can go on, in place of starting again. */
  private async onlyTheTapeHasGrown(program: Program): Promise<boolean> {
    const loaded = loadedProgram();
    if (!loaded?.program || !loaded.byWorkbench || this.operator.status?.stop !== "input")
      return false;
    if (!sameContent(loaded.program, { ...program, tape: loaded.program.tape })) return false;
    if (!(await python.extendTape({ tape: program.tape }))) return false;
    loaded.program = program;
    await this.sendBreakpoints();
    return true;
  }

  private async sendBreakpoints(): Promise<void> {
    const lines = this.editor.breakpoints;
    announce(lines.length ? `Breakpoints at lines ${lines.join(", ")}.` : "No breakpoints.");
    if (!this.isLoaded) return;
    await python.setBreakpoints({ lines });
    await this.operator.refresh();
  }

  private showRunning(): void {
    const { operator } = this;
    setText(this.run, operator.running || this.isLoaded ? runLabel(operator) : "Run");
  }

  private showStatus(status: Status): void {
    if (!this.isLoaded) return;
    const { running } = this.operator;
    void this.instruments.show(status, running);
    this.editor.showPresentLine(running || status.stop === "halt" ? null : status.line);
    if (!running) this.editor.breakpoints = status.breakpoints;
  }

  private clearInstruments(): void {
    this.operator.status = undefined;
    this.instruments.clear("Ready to run.");
    this.editor.showPresentLine(null);
    this.showRunning();
  }

  private showProblems(problems: Problem[]): void {
    this.editor.showProblems(problems);
    const item = ({ severity, message, line, column }: Problem) =>
      h(
        "li",
        { class: severity },
        line !== null && button(`Line ${line}`, () => this.editor.goTo(line, column)),
        " ",
        message,
      );
    setChildren(this.problems, problems.map(item));
  }

  private async save(make: (none: object) => Promise<MadeFile>): Promise<void> {
    if (!(await this.prepare())) return;
    const { name, text, note } = await make({});
    download(name, text);
    this.desk.say(`Downloaded ${name}. ${note}`);
  }

  private async watchInMachine(): Promise<void> {
    if (await this.prepare()) location.hash = "#machine";
  }

  private dropped(event: DragEvent): void {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void this.desk.openFiles(files);
  }
}
