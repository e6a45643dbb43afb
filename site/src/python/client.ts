// The one module that talks to the worker.
import { downloadFailure } from "./failures";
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
let failure: PythonFailure | undefined;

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

/** Python could not start, or has stopped for good. Every later call rejects with this. */
export class PythonFailure extends Error {}

interface Listener {
  /** Hears the share that has been downloaded. */
  onLoading(share: number): void;
  onReady(): void;
  onFailure(failure: PythonFailure): void;
}

/** Starts Python, unless it has been. */
export function startPython(listener?: Listener): Promise<Worker> {
  started ??= new Promise<Worker>((resolve, reject) => {
    const worker = createWorker();
    const fail = (message: string) => {
      worker.terminate();
      failure = new PythonFailure(message);
      reject(failure);
      for (const call of pending.values()) call.reject(failure);
      listener?.onFailure(failure);
    };
    worker.onerror = (event) => fail(event.message || downloadFailure("worker.js").message);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "loading") listener?.onLoading(data.share);
      else if (data.kind === "broken") fail(data.message);
      else if (data.kind !== "ready") answer(data);
      else {
        resolve(worker);
        listener?.onReady();
      }
    };
    send(worker, { kind: "start", base: BASE.href });
  });
  return failure ? Promise.reject(failure) : started;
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
