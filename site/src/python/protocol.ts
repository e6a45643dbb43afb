// Every message between the page and the worker in which Python runs.

export type ToWorker =
  | { kind: "start"; base: string }
  | { kind: "call"; id: number; name: string; args: string }
  | { kind: "cancel"; id: number };

export type FromWorker =
  | { kind: "loading"; share: number }
  | { kind: "ready" }
  | { kind: "broken"; message: string }
  | { kind: "progress" | "result"; id: number; json: string; buffers: Uint8Array[] }
  | { kind: "error"; id: number; message: string };
