// Runs Python, a slice at a time, so that a message can always get in between two slices.
import { boot, type Dispatcher, type Reply } from "./boot";
import type { FromWorker, ToWorker } from "./protocol";

let dispatcher: Dispatcher;
const unfinished = new Set<number>();

// Unlike a timer's, a message's turn comes with no delay, even in a hidden tab.
const turns = new MessageChannel();
turns.port1.onmessage = ({ data: id }: MessageEvent<number>) => {
  if (unfinished.has(id)) deliver(id, () => dispatcher.resume(id));
};

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if (data.kind === "call") {
    deliver(data.id, () => dispatcher.begin(data.id, data.name, data.args));
  } else if (data.kind === "cancel") {
    if (unfinished.delete(data.id)) dispatcher.cancel(data.id);
  } else {
    try {
      dispatcher = await boot(data.base, (share) => send({ kind: "loading", share }));
      send({ kind: "ready" });
    } catch (error) {
      send({ kind: "broken", message: error instanceof Error ? error.message : String(error) });
    }
  }
};

function deliver(id: number, slice: () => Reply): void {
  let reply: Reply;
  try {
    reply = slice();
  } catch (error) {
    send({
      kind: "broken",
      message: `The machine’s Python has crashed (${error}). Reload the page.`,
    });
    return;
  }
  const [kind, json, buffers] = reply;
  if (kind === "progress") {
    unfinished.add(id);
    turns.port2.postMessage(id);
  } else {
    unfinished.delete(id);
  }
  if (kind === "error") send({ kind, id, message: json });
  else if (kind === "result" || json !== "null") send({ kind, id, json, buffers }, buffers);
}

function send(message: FromWorker, buffers: Uint8Array[] = []): void {
  self.postMessage(message, { transfer: buffers.map((bytes) => bytes.buffer) });
}
