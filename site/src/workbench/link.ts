// A link holds a whole program: `#workbench/1.DATA`. The 1 is the format's version, and DATA is
// the record of program.ts as JSON, compressed in zlib's format and written in base64url.
import { type Program, parseProgram, plainProgram } from "./program";

const VERSION = 1;
const MOST_BYTES = 2 << 20;
const DAMAGED = "This link is damaged, or was cut short. Ask for the whole of it again.";

/** The part of the link from `#` on. */
export async function linkTo(program: Program): Promise<string> {
  const json = new Blob([JSON.stringify(program)]);
  if (json.size > MOST_BYTES) throw new Error("This is too long for a link. Download it instead.");
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const data = toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#workbench/${VERSION}.${data}`;
}

export function programLink(name: string, text: string): Promise<string> {
  return linkTo(plainProgram(name, text));
}

/** Reads what follows `#workbench/`. */
export async function readLink(detail: string): Promise<Program> {
  // A link at the end of a sentence often takes the full stop or the bracket with it.
  const [, version, data = ""] = /^(\d+)\.([\w-]*)[.,;:!?)\]]*$/.exec(detail) ?? [];
  if (Number(version) > VERSION) {
    throw new Error("This link was made by a newer version of the site, and cannot be read here.");
  }
  const json = Number(version) === VERSION ? await unpack(data).catch(() => "") : "";
  if (json === undefined) throw new Error("This link holds more than the limit of 2 MB.");
  const program = parseProgram(json);
  if (!program) throw new Error(DAMAGED);
  return program;
}

/** Returns undefined as soon as the text has passed the limit. */
async function unpack(data: string): Promise<string | undefined> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (each) => each.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  let size = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    size += piece.value.length;
    if (size > MOST_BYTES) return reader.cancel().then(() => undefined);
  }
  return new Blob(pieces).text();
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
