// Fetches the files that Python needs. tools/web/publish/packs.py describes their format.
import { downloadFailure } from "./failures";

const MANIFEST = "manifest.json";

export interface Manifest {
  runtime: string;
  interpreter: string;
  standardLibrary: string;
  packs: string[];
  /** A pack of the machine's code, by key. */
  usualModules: string;
  /** The other models' code, which is downloaded only if it is needed. */
  rareModules: Record<string, string>;
  bytesAtStart: number;
}

export async function fetchManifest(base: string): Promise<Manifest> {
  const response = await fetchFile(base, MANIFEST, "no-cache");
  return response.json().catch(() => Promise.reject(downloadFailure(MANIFEST)));
}

async function fetchFile(base: string, name: string, cache?: RequestCache): Promise<Response> {
  const response = await fetch(new URL(name, base), { cache }).catch(() => undefined);
  if (!response?.ok) throw downloadFailure(name);
  return response;
}

export type Bytes = Uint8Array<ArrayBuffer>;

/** Downloads a gzipped file, and reports the size of each piece as it comes. */
export async function download(base: string, name: string, report: (size: number) => void) {
  const { body } = await fetchFile(base, name);
  const counter = new TransformStream({
    transform: (piece, next) => {
      report(piece.length);
      next.enqueue(piece);
    },
  });
  try {
    const stream = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } catch {
    throw downloadFailure(name);
  }
}

/** For Python, which cannot wait for a promise. */
export function downloadAtOnce(base: string, name: string): Bytes | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(name, base), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

export function* filesOf(pack: Bytes): Generator<[path: string, content: Bytes]> {
  let at = pack.indexOf(0);
  const sizes: Record<string, number> = JSON.parse(new TextDecoder().decode(pack.subarray(0, at)));
  at += 1;
  for (const [path, size] of Object.entries(sizes)) {
    yield [path, pack.subarray(at, at + size)];
    at += size;
  }
}
