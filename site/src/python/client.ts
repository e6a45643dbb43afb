// The one module that talks to the worker.
import type { FromWorker, ToWorker } from "./protocol";

export interface CallOptions<Progress> {
  /** Ends a generator after the slice that is running. The call rejects with the reason. */
  signal?: AbortSignal;
  /** Receives each value but `None` that a generator yields. */
  onProgress?: (progress: Progress) => void;
}

interface Pending {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
  onProgress?: (progress: never) => void;
}

const BASE = new URL(".", import.meta.url);
const pending = new Map<number, Pending>();
let calls = 0;
let started: Promise<Worker> | undefined;

/**
 * Returns a function that calls `@exposed` Python: "play.begin" is `begin` in tools/web/play.py.
 * Its argument holds the keywords. It rejects with an Error whose message is meant for the user.
 */
export function remote<Args extends object, Result, Progress = never>(name: string) {
  return async (args: Args, options: CallOptions<Progress> = {}): Promise<Result> => {
    const { signal, onProgress } = options;
    const worker = await startPython();
    signal?.throwIfAborted();
    const id = ++calls;
    const cancel = () => {
      send(worker, { kind: "cancel", id });
      pending.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise<Result>((resolve, reject) => {
        pending.set(id, { resolve, reject, onProgress });
        send(worker, { kind: "call", id, name, args: JSON.stringify(args) });
      });
    } finally {
      pending.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  };
}

/** Starts Python, unless it has been. `onLoading` hears the share that has been downloaded. */
export function startPython(onLoading?: (share: number) => void): Promise<Worker> {
  started ??= new Promise<Worker>((resolve, reject) => {
    const worker = createWorker();
    const fail = (message: string) => {
      worker.terminate();
      reject(new Error(message));
      for (const call of pending.values()) call.reject(new Error(message));
    };
    worker.onerror = (event) => fail(event.message ?? "worker.js could not be downloaded.");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "loading") onLoading?.(data.share);
      else if (data.kind === "ready") resolve(worker);
      else if (data.kind === "broken") fail(data.message);
      else answer(data);
    };
    send(worker, { kind: "start", base: BASE.href });
  });
  return started;
}

function createWorker(): Worker {
  const script = new URL("worker.js", BASE);
  if (script.origin === location.origin) return new Worker(script, { type: "module" });
  // A worker must come from the page's own origin, but may import from another.
  const importer = new Blob([`import ${JSON.stringify(script)}`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(importer), { type: "module" });
}

function send(worker: Worker, message: ToWorker): void {
  worker.postMessage(message);
}

function answer(message: Extract<FromWorker, { id: number }>): void {
  const call = pending.get(message.id);
  if (message.kind === "error") call?.reject(new Error(message.message));
  else if (message.kind === "result") call?.resolve(decode(message.json, message.buffers));
  else call?.onProgress?.(decode(message.json, message.buffers) as never);
}

function decode(json: string, buffers: Uint8Array[]): unknown {
  if (buffers.length === 0) return JSON.parse(json);
  return JSON.parse(json, (_, value) => buffers[value?.$buffer] ?? value);
}
