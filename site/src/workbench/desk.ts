// Which program is open, and the controls that choose, make, name, share and delete programs.
import { getCatalogue } from "../machine/operator";
import type { Example } from "../machine/protocol";
import { h, setChildren } from "../shell/dom";
import { showError } from "../shell/notices";
import { linkTo } from "./link";
import { type Files, fileName, type Program, plainProgram } from "./program";
import * as shelf from "./shelf";
import { download, readUpload } from "./transfer";

const OWN = "own:";
const EXAMPLE = "example:";

export class Desk {
  /** Replaced, never changed, so that it can be told from the one that is loaded. */
  program: Program | undefined;
  private isExample = false;
  private examples: Example[] = [];
  private readonly chooser = h("select", {
    "aria-label": "Open program",
    onchange: () => this.openKey(this.chooser.value),
  });
  private readonly note = h("p", { class: "note soft", role: "status" });
  private readonly upload = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => this.openFiles([...(this.upload.files ?? [])]),
  });
  private readonly ownActions = h(
    "span",
    { class: "row" },
    button("Rename", () => this.rename()),
    button("Delete", () => this.delete()),
  );

  /** `onOpen` is called when the editor must take up another text, and `onChange` otherwise. */
  constructor(
    private readonly onOpen: (program: Program) => void,
    private readonly onChange: (program: Program) => void,
  ) {
    shelf.watch((name) => {
      const changed = !this.isExample && name === this.program?.name && shelf.take(name);
      if (changed) this.open(changed);
      else this.list();
    });
  }

  choosing(starter: (name: string) => Promise<string>): HTMLElement {
    const begin = (name: string) => async () => this.add(plainProgram(name, await starter(name)));
    return h(
      "div",
      { class: "row choosing" },
      this.chooser,
      button("New program", begin("program.seac")),
      button("New player", begin("player.seac")),
      button("Open a file", () => this.upload.click()),
      this.upload,
    );
  }

  keeping(...downloads: HTMLElement[]): HTMLElement {
    const source = button(
      "Source",
      () => this.program && download(this.program.name, this.program.text),
    );
    return h(
      "div",
      { class: "keeping" },
      h(
        "div",
        { class: "row" },
        button("Copy a link", () => this.share()),
        this.ownActions,
      ),
      h(
        "div",
        { class: "row", role: "group", "aria-label": "Download" },
        h("span", { class: "typed" }, "Download"),
        source,
        downloads,
      ),
      this.note,
    );
  }

  /** Opens what was open last. The visitor's own work does not have to wait for Python. */
  async restore(): Promise<void> {
    const last = shelf.lastOpened();
    if (!this.program) this.openKey(last);
    this.examples = (await getCatalogue()).examples;
    if (!this.program) this.openKey(last);
    if (!this.program) this.openFirst();
    this.list();
  }

  files(): Files {
    return this.program && !this.isExample ? shelf.filesBeside(this.program) : {};
  }

  add(program: Program): void {
    const added = shelf.add(program);
    this.open(added);
    if (added.name !== program.name && shelf.isSaved(added.name)) {
      this.say(`You have another ${program.name}, so this one is called ${added.name}.`);
    }
  }

  /** A changed example becomes a program of the visitor's own. */
  change(changes: Partial<Program>): void {
    if (!this.program) return;
    const changed = { ...this.program, ...changes };
    if (this.isExample) this.select(shelf.add(changed), false);
    else {
      shelf.put(changed);
      this.program = changed;
      this.sayWhereKept();
    }
    this.onChange(this.program);
  }

  async openFiles(files: File[]): Promise<void> {
    this.upload.value = "";
    const failed = (error: unknown) => void showError(error);
    const read = await Promise.all(files.map((file) => readUpload(file).catch(failed)));
    for (const file of read)
      if (file && !file.isTape) this.add(plainProgram(fileName(file.name), file.text));
    for (const file of read) if (file?.isTape) this.mount(file.text);
  }

  say(...note: (string | Node)[]): void {
    setChildren(this.note, note);
  }

  /** A tape goes after any words that are there, so none is lost. */
  private mount(tape: string): void {
    const before = this.program?.tape.trimEnd();
    this.change({ tape: before ? `${before}\n${tape}` : tape });
  }

  private openKey(key: string): void {
    const example = this.examples.find(({ name }) => EXAMPLE + name === key);
    const own = key.startsWith(OWN) && shelf.take(key.slice(OWN.length));
    if (example) this.open(plainProgram(example.name, example.text), true);
    else if (own) this.open(own);
  }

  private openFirst(): void {
    const [own] = shelf.names().filter((name) => shelf.take(name));
    this.openKey(own ? OWN + own : EXAMPLE + this.examples[0]?.name);
  }

  private open(program: Program, isExample = false): void {
    this.select(program, isExample);
    this.onOpen(program);
  }

  private select(program: Program, isExample: boolean): void {
    this.program = program;
    this.isExample = this.ownActions.hidden = isExample;
    shelf.noteOpened(this.key);
    this.list();
    this.sayWhereKept();
  }

  private get key(): string {
    return (this.isExample ? EXAMPLE : OWN) + this.program?.name;
  }

  private sayWhereKept(): void {
    const saved = shelf.isSaved(this.program?.name ?? "");
    const warning = "This browser cannot keep your work. Download it before you leave.";
    let note: string | Node = saved
      ? "Your work is kept in this browser."
      : h("b", { class: "error" }, warning);
    if (this.isExample) note = "This is an example. Change it, and it becomes a copy of your own.";
    if (note !== this.note.textContent) this.say(note);
  }

  private list(): void {
    const group = (label: string, options: [string, string][]) =>
      options.length > 0 &&
      h(
        "optgroup",
        { label },
        options.map(([value, text]) => h("option", { value }, text)),
      );
    setChildren(
      this.chooser,
      group(
        "Your work",
        shelf.names().map((name) => [OWN + name, name]),
      ),
      group(
        "Examples",
        this.examples.map(({ name, title }) => [EXAMPLE + name, `${name}: ${title}`]),
      ),
    );
    this.chooser.value = this.key;
  }

  private rename(): void {
    const old = this.program;
    const answer = old && prompt("A new name for this file:", old.name)?.trim();
    if (!old || !answer) return;
    const ending = /\.[^.]*$/.exec(old.name)?.[0] ?? "";
    const name = fileName(
      answer.toLowerCase().endsWith(ending.toLowerCase()) ? answer : answer + ending,
    );
    if (name.toLowerCase() !== old.name.toLowerCase() && shelf.isTaken(name)) {
      throw new Error(`You have a file called ${name} already.`);
    }
    shelf.remove(old.name);
    this.change({ name });
    if (this.program) this.select(this.program, false);
  }

  private delete(): void {
    if (!this.program || !confirm(`Delete ${this.program.name}? This cannot be undone.`)) return;
    shelf.remove(this.program.name);
    this.openFirst();
    this.chooser.focus();
  }

  private async share(): Promise<void> {
    if (!this.program) return;
    const link = new URL(await linkTo(this.program), location.href).href;
    const field = h("input", { "aria-label": "Link", readonly: true, value: link });
    // A page that is not served securely has no clipboard.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    this.say(`${copied ? "Copied. " : ""}This link holds this file and its tape: `, field);
    field.select();
  }
}

/** A mistake that `action` throws is shown to the visitor. */
export function button(label: string, action: () => unknown): HTMLButtonElement {
  return h("button", { type: "button", onclick: async () => action() }, label);
}
