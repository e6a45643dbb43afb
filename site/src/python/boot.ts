// Downloads Pyodide and our Python, and starts them.
import { loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "../../node_modules/pyodide/pyodide-lock.json";
import { type Bytes, download, downloadAtOnce, fetchManifest, filesOf } from "./download";
import { TOO_OLD } from "./failures";

export type Reply = [kind: "progress" | "result" | "error", json: string, buffers: Uint8Array[]];

/** tools/web/dispatch.py */
export interface Dispatcher {
  begin(id: number, name: string, args: string): Reply;
  resume(id: number): Reply;
  cancel(id: number): void;
}

interface Emscripten {
  _module: { memory: WebAssembly.Memory };
}

export async function boot(base: string, report: (share: number) => void): Promise<Dispatcher> {
  if (!("WebAssembly" in self && "DecompressionStream" in self)) throw new Error(TOO_OLD);
  const manifest = await fetchManifest(base);
  let received = 0;
  const bytesOf = (name: string) =>
    download(base, name, (size) => {
      received += size;
      report(received / manifest.bytesAtStart);
    });
  const [pyodide, packs, machine] = await Promise.all([
    startInterpreter(
      bytesOf(manifest.runtime),
      bytesOf(manifest.interpreter),
      bytesOf(manifest.standardLibrary),
    ),
    Promise.all(manifest.packs.map(bytesOf)),
    bytesOf(manifest.usualModules),
  ]);
  for (const pack of packs) unpack(pyodide, pack);
  const usual = new Map(filesOf(machine));
  for (const code of usual.values()) if (!WebAssembly.validate(code)) throw new Error(TOO_OLD);
  const keys = [...usual.keys(), ...Object.keys(manifest.rareModules)];
  pyodide.pyimport("seac.tools.web.start").start(keys, (key: string) => {
    const code = usual.get(key) ?? downloadAtOnce(base, manifest.rareModules[key] ?? key);
    return code && WebAssembly.validate(code) ? instantiate(pyodide, code) : undefined;
  });
  const dispatch = pyodide.pyimport("seac.tools.web.dispatch");
  const [begin, resume] = [dispatch.begin, dispatch.resume];
  return {
    begin: (id, name, args) => copied(begin(id, name, args)),
    resume: (id) => copied(resume(id)),
    cancel: dispatch.cancel,
  };
}

async function startInterpreter(...files: Promise<Bytes>[]) {
  const [runtime, interpreter, standardLibrary] = await Promise.all(files);
  const address = (bytes: BlobPart = "", type = "") =>
    URL.createObjectURL(new Blob([bytes], { type }));
  // Pyodide would wait for ever on a module that this browser cannot compile.
  const compiled = WebAssembly.compile(interpreter as BufferSource).catch(() => {
    throw new Error(TOO_OLD);
  });
  const loading = loadPyodide({
    createPyodideModule: (await import(address(runtime, "text/javascript"))).default,
    // Pyodide appends a file name, which falls in the fragment.
    indexURL: `${address(interpreter, "application/wasm")}#/`,
    stdLibURL: address(standardLibrary),
    lockFileContents: JSON.stringify({ info, packages: {} }),
    fsInit: async (FS) => FS.mkdirTree("/python"),
    env: { SEAC_CACHE_DIR: "/cache", PYTHONPATH: "/python", PYTHONDONTWRITEBYTECODE: "1" },
  });
  return (await Promise.all([loading, compiled]))[0];
}

/** The machine's code works on numpy's arrays where they lie. See sim/netlist/wasm.py. */
function instantiate(pyodide: PyodideAPI, code: Bytes): unknown {
  const env = {
    __linear_memory: (pyodide as unknown as Emscripten)._module.memory,
    __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 0 }),
  };
  return new WebAssembly.Instance(new WebAssembly.Module(code), { env }).exports.entry;
}

function unpack({ FS }: PyodideAPI, pack: Bytes): void {
  const folders = new Set<string>();
  for (const [path, content] of filesOf(pack)) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, content, { canOwn: true });
  }
}

function copied(reply: { toJs(): unknown; destroy(): void }): Reply {
  try {
    return reply.toJs() as Reply;
  } finally {
    reply.destroy();
  }
}
