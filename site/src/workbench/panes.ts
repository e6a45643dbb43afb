// What the Workbench shows of the machine: its output, its memory, and the debugger's answers.
import { setText } from "../machine/controls";
import { h, setChildren } from "../shell/dom";
import { messageOf } from "../shell/notices";
import { type Output, python, type Word } from "./python";

function scroller(label: string, className: string, ...children: Node[]): HTMLElement {
  const attributes = { class: className, role: "region", "aria-label": label, tabindex: 0 };
  return h("div", attributes, children);
}

/** Keeps the end in view, unless the reader has scrolled away from it. */
function append(box: HTMLElement, text: string): void {
  const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
  setText(box, text);
  if (atEnd) box.scrollTop = box.scrollHeight;
}

export class OutputPane {
  private readonly paper = scroller("Paper", "paper");
  private readonly wire = scroller("Magnetic wire", "wire");
  private readonly wireSection = h(
    "div",
    { hidden: true },
    h("h2", { class: "typed" }, "Magnetic wire"),
    this.wire,
  );
  private readonly cut = h("small", { hidden: true }, "Only the end is shown.");
  readonly element = h(
    "section",
    {},
    h("h2", { class: "typed" }, "Paper"),
    this.paper,
    this.wireSection,
    this.cut,
  );

  show({ paper, wire, whole }: Output): void {
    this.wireSection.hidden = !wire;
    this.cut.hidden = whole;
    append(this.paper, paper);
    append(this.wire, wire);
  }
}

export class MemoryPane {
  private readonly rows = h("tbody");
  private words: Word[] = [];
  readonly element = h(
    "section",
    {},
    h("h2", { class: "typed" }, "Memory"),
    scroller(
      "Memory",
      "memory",
      h(
        "table",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            ["At", "Name", "Meaning", "Word"].map((name) => h("th", {}, name)),
          ),
        ),
        this.rows,
      ),
    ),
  );

  /** Marks the words that differ from the last time. */
  show(words: Word[]): void {
    const before = new Map(this.words.map(({ address, word }) => [address, word]));
    this.words = words;
    while (this.rows.rows.length > words.length) this.rows.deleteRow(-1);
    for (const [index, { address, name, word, meaning }] of words.entries()) {
      const row = this.rows.rows[index] ?? this.rows.insertRow();
      row.classList.toggle("changed", before.size > 0 && before.get(address) !== word);
      for (const [column, text] of [String(address), name, meaning, word].entries()) {
        setText(row.cells[column] ?? row.insertCell(), text);
      }
    }
  }
}

export interface Commanded {
  /** Loads the program if need be, and says whether it could. */
  prepare(): Promise<boolean>;
  changed(): Promise<void>;
}

export function commandPane(machine: Commanded): HTMLElement {
  const input = h("input", {
    "aria-label": "Debugger command",
    placeholder: "break again if n > 5",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });
  const answer = scroller("The debugger’s answer", "answer");
  answer.ariaLive = "polite";
  const hint = "Set a watchpoint or a condition, or change a word. Type help for the commands.";

  async function obey(event: Event): Promise<void> {
    event.preventDefault();
    if (!(await machine.prepare())) return;
    try {
      setChildren(answer, (await python.command({ line: input.value })).join("\n"));
      input.select();
    } catch (error) {
      setChildren(answer, h("span", { class: "error" }, messageOf(error)));
    }
    await machine.changed();
  }

  return h(
    "section",
    {},
    h("h2", { class: "typed" }, "Debugger"),
    h("form", { class: "row", onsubmit: obey }, input, h("button", { type: "submit" }, "Do it")),
    answer,
    h("small", {}, hint),
  );
}
