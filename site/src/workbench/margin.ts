// The editor's marks on lines: breakpoints, and the order that the machine has come to.
import { type EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";

export const setBreakpoints = StateEffect.define<number[]>();
export const setPresentLine = StateEffect.define<number | null>();

const breakpoint = new (class extends GutterMarker {
  override elementClass = "cm-breakpoint";
})();
const presentLine = Decoration.line({ class: "cm-present" });

function starts(state: EditorState, lines: number[]): number[] {
  return lines.filter((line) => line <= state.doc.lines).map((line) => state.doc.line(line).from);
}

export const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(marks, { state, changes, docChanged, effects }) {
    let lines = effects.findLast((effect) => effect.is(setBreakpoints))?.value;
    if (!lines && !docChanged) return marks;
    // A mark follows the text of its line, and goes back to the line's start.
    lines ??= positions(marks).map((at) => state.doc.lineAt(changes.mapPos(at, 1)).number);
    const places = starts(state, [...new Set<number>(lines)]);
    return RangeSet.of(
      places.map((at) => breakpoint.range(at)),
      true,
    );
  },
  provide: (field) => gutterLineClass.from(field),
});

export const present = StateField.define({
  create: () => Decoration.none,
  update(marks, { state, docChanged, effects }) {
    const effect = effects.findLast((each) => each.is(setPresentLine));
    if (!effect) return docChanged ? Decoration.none : marks;
    const places = starts(state, effect.value === null ? [] : [effect.value]);
    return Decoration.set(places.map((at) => presentLine.range(at)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function breakpointLines(state: EditorState): number[] {
  return positions(state.field(breakpoints)).map((at) => state.doc.lineAt(at).number);
}

function positions(marks: RangeSet<GutterMarker>): number[] {
  const found = [];
  for (const cursor = marks.iter(); cursor.value; cursor.next()) found.push(cursor.from);
  return found;
}
