// Fetches the files that Python needs. tools/web/publish/packs.py describes their format.

export interface Manifest {
  /** The size of each file, by its name. */
  sizes: Record<string, number>;
  runtime: string;
  interpreter: string;
  standardLibrary: string;
  packs: string[];
}

export async function fetchManifest(base: string): Promise<Manifest> {
  return (await fetchFile(base, "manifest.json", "no-cache")).json();
}

async function fetchFile(base: string, name: string, cache?: RequestCache): Promise<Response> {
  const response = await fetch(new URL(name, base), { cache }).catch(() => undefined);
  if (!response?.ok) throw downloadFailure(name);
  return response;
}

export function downloadFailure(name: string): Error {
  return new Error(`${name} could not be downloaded. Check the connection, and try again.`);
}

/** Downloads gzipped files, and reports the share of all the manifest's bytes that has come. */
export class Downloads {
  private received = 0;
  private readonly total: number;

  constructor(
    private readonly base: string,
    manifest: Manifest,
    private readonly report: (share: number) => void,
  ) {
    this.total = Object.values(manifest.sizes).reduce((sum, size) => sum + size);
  }

  async bytes(name: string): Promise<Uint8Array<ArrayBuffer>> {
    const { body } = await fetchFile(this.base, name);
    const counter = new TransformStream({
      transform: (chunk, next) => {
        this.received += chunk.length;
        this.report(this.received / this.total);
        next.enqueue(chunk);
      },
    });
    try {
      const stream = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
      return new Uint8Array(await new Response(stream).arrayBuffer());
    } catch {
      throw downloadFailure(name);
    }
  }
}

export function* filesOf(pack: Uint8Array): Generator<[path: string, content: Uint8Array]> {
  let at = pack.indexOf(0);
  const sizes: Record<string, number> = JSON.parse(new TextDecoder().decode(pack.subarray(0, at)));
  at += 1;
  for (const [path, size] of Object.entries(sizes)) {
    yield [path, pack.subarray(at, at + size)];
    at += size;
  }
}
