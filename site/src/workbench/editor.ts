// The text editor. What it knows of the language, Python has told it.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { breakpointLines, breakpoints, present, setBreakpoints, setPresentLine } from "./margin";
import type { Language, Problem } from "./python";

const KINDS = ["comment", "string", "labelName", "keyword", "atom", "number", "meta"] as const;
const colours = HighlightStyle.define(
  KINDS.map((kind) => ({ tag: tags[kind], class: `token-${kind}` })),
);

const label = EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" });

export interface EditorEvents {
  edited(text: string): void;
  breakpointsChanged(): void;
  run(): void;
}

export class Editor {
  private readonly view = new EditorView({
    state: EditorState.create({ extensions: [label, EditorView.editable.of(false)] }),
  });
  private readonly languageSlot = new Compartment();
  private language: Extension = [];
  private presentLine: number | null = null;
  readonly element = this.view.dom;

  constructor(private readonly events: EditorEvents) {}

  /** Starts afresh, with nothing to undo and no marks. */
  open(text: string): void {
    const handled = (action: () => void) => () => {
      action();
      return true;
    };
    const extensions = [
      lineNumbers({
        domEventHandlers: {
          click: (view, { from }) => {
            this.toggleBreakpoint(view.state.doc.lineAt(from).number);
            return true;
          },
        },
      }),
      breakpoints,
      present,
      history(),
      EditorView.lineWrapping,
      highlightSpecialChars(),
      syntaxHighlighting(colours),
      this.languageSlot.of(this.language),
      EditorState.tabSize.of(8),
      label,
      // Tab is left alone, so that it moves on to the next control.
      keymap.of([
        { key: "Mod-Enter", run: handled(() => this.events.run()) },
        { key: "F9", run: handled(() => this.toggleBreakpoint()) },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.presentLine = null;
        this.events.edited(state.doc.toString());
      }),
    ];
    this.presentLine = null;
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  learn({ comment, tokens }: Language): void {
    const rules = tokens.map(({ kind, pattern }) => ({
      kind,
      start: new RegExp(`^(?:${pattern})`, "iu"),
    }));
    this.language = StreamLanguage.define({
      languageData: { commentTokens: { line: comment } },
      token(stream) {
        const rule = rules.find(({ start }) => stream.match(start));
        if (!rule) stream.next();
        return rule?.kind ?? null;
      },
    });
    this.view.dispatch({ effects: this.languageSlot.reconfigure(this.language) });
  }

  get breakpoints(): number[] {
    return breakpointLines(this.view.state);
  }

  set breakpoints(lines: number[]) {
    if (lines.join() === this.breakpoints.join()) return;
    this.view.dispatch({ effects: setBreakpoints.of(lines) });
  }

  toggleBreakpoint(line = this.view.state.doc.lineAt(this.view.state.selection.main.head).number) {
    const others = this.breakpoints.filter((each) => each !== line);
    this.breakpoints = this.breakpoints.includes(line) ? others : [...others, line];
    this.events.breakpointsChanged();
  }

  /** Scrolls the editor to that line, but never the page. */
  showPresentLine(line: number | null): void {
    if (line === this.presentLine) return;
    this.presentLine = line;
    this.view.dispatch({ effects: setPresentLine.of(line) });
    if (line === null) return;
    const { top, bottom } = this.view.lineBlockAt(this.positionOf(line, 1));
    const scroller = this.view.scrollDOM;
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight) {
      scroller.scrollTop = top - scroller.clientHeight / 3;
    }
  }

  showProblems(problems: Problem[]): void {
    const { state } = this.view;
    const diagnostics = problems.flatMap(({ severity, message, line, column }) => {
      if (line === null) return [];
      const from = this.positionOf(line, column);
      const to = state.wordAt(from + Number(from < state.doc.lineAt(from).to))?.to;
      return { severity, message, from, to: to ?? state.doc.lineAt(from).to };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  goTo(line: number, column: number): void {
    this.view.dispatch({
      selection: { anchor: this.positionOf(line, column) },
      scrollIntoView: true,
    });
    this.view.focus();
  }

  private positionOf(line: number, column: number): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return Math.min(from + column - 1, to);
  }
}
