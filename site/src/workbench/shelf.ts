// The visitor's programs, kept in the browser. Each has a key of its own, so that two tabs do not
// overwrite each other's. The value is the record of program.ts, as JSON.
import { type Files, type Program, parseProgram, sameContent } from "./program";

const PREFIX = "seac.program.1:";
const LAST_OPENED = "seac.opened";

/** What the browser refused to keep. It lasts as long as the page. */
const unsaved = new Map<string, Program>();

addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

/** Storage throws when it is full or forbidden. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function names(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const stored = keys
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...stored, ...unsaved.keys()])].sort();
}

export function take(name: string): Program | undefined {
  return (
    unsaved.get(name) ?? parseProgram(attempt(() => localStorage.getItem(PREFIX + name)) ?? "")
  );
}

export function isSaved(name: string): boolean {
  return !unsaved.has(name);
}

export function put(program: Program): void {
  unsaved.set(program.name, program);
  attempt(() => {
    localStorage.setItem(PREFIX + program.name, JSON.stringify(program));
    unsaved.delete(program.name);
  });
}

export function remove(name: string): void {
  unsaved.delete(name);
  attempt(() => localStorage.removeItem(PREFIX + name));
}

export function isTaken(name: string): boolean {
  return names().some((each) => each.toLowerCase() === name.toLowerCase());
}

/** Puts a program beside the others, numbering its name if need be. It never replaces one. */
export function add(program: Program): Program {
  for (let number = 1; ; number++) {
    const name = number === 1 ? program.name : program.name.replace(/(\.[^.]*)?$/, `-${number}$1`);
    const there = take(name);
    if (there && sameContent(there, program)) return there;
    if (isTaken(name)) continue;
    const added = { ...program, name };
    put(added);
    return added;
  }
}

/** The other programs that this one may include. */
export function filesBeside(program: Program): Files {
  const others = names().flatMap((name) => (name === program.name ? [] : (take(name) ?? [])));
  return Object.fromEntries(others.map(({ name, text }) => [name, text]));
}

/** Calls back when another tab has changed a program. */
export function watch(changed: (name: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) changed(key.slice(PREFIX.length));
  });
}

/** What this tab had open or, in a new tab, what any had. */
export function lastOpened(): string {
  return (
    attempt(() => sessionStorage.getItem(LAST_OPENED) ?? localStorage.getItem(LAST_OPENED)) ?? ""
  );
}

export function noteOpened(key: string): void {
  attempt(() => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(LAST_OPENED, key);
  });
}
