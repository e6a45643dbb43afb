// Runs a script in the browser's Python, with a folder of this computer at /mounted.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [script, folder] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/mounted", folder);
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message); // Node's own report would quote a line of a million characters
  process.exitCode = 1;
}
