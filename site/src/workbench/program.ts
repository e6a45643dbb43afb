// A program with all that it needs to run. Links and stored work both hold this record.

export const SEATS = ["opponent", "learner"] as const;
export const LONGEST_NAME = 100;

export interface Program {
  /** Its end says whether the text is source, an image or a snapshot. */
  name: string;
  text: string;
  tape: string;
  /** The seat that it takes in the game, if it is a player. */
  seat: (typeof SEATS)[number];
  /** As `--model` takes it. Empty for SEAC itself. */
  model: string;
}

/** The visitor's other files, which a program may include, by name. */
export type Files = Record<string, string>;

export function plainProgram(name: string, text: string): Program {
  return { name, text, tape: "", seat: "opponent", model: "" };
}

/** The program in a record from outside, or undefined if it is not one. */
export function parseProgram(json: string): Program | undefined {
  let record: Partial<Record<keyof Program, unknown>> | null;
  try {
    record = JSON.parse(json);
  } catch {
    return undefined;
  }
  const { name, text, tape = "", model = "", seat = "opponent" } = record ?? {};
  const knownSeat = SEATS.find((each) => each === seat);
  if (typeof name !== "string" || typeof text !== "string" || !knownSeat) return undefined;
  if (typeof tape !== "string" || typeof model !== "string") return undefined;
  return { name: fileName(name), text, tape, seat: knownSeat, model };
}

/** A name that any system can save a file under. */
export function fileName(wanted: string): string {
  const name = wanted.replace(/[\p{C}\\/:*?"<>|]/gu, "-").trim();
  return name.slice(-LONGEST_NAME).replace(/^\.*$/, "program.seac");
}

export function sameContent(one: Program, other: Program): boolean {
  return (["text", "tape", "seat", "model"] as const).every((key) => one[key] === other[key]);
}
