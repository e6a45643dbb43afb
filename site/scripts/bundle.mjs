// Bundles the TypeScript and the styles into the folder that the first argument names.
import { build } from "esbuild";

const common = {
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome112", "firefox121", "safari18"],
  external: ["node:*", "ws"],
  logLevel: "warning",
};

await Promise.all([
  build({
    ...common,
    entryPoints: ["src/main.ts"],
    splitting: true,
    chunkNames: "[name]-[hash]",
    loader: { ".woff2": "file", ".html": "text" },
    assetNames: "fonts/[name]",
  }),
  build({ ...common, entryPoints: { seac: "src/seac.ts", worker: "src/python/worker.ts" } }),
  build({ ...common, entryPoints: ["src/guard.ts"], format: "iife", target: "es2015" }),
]);
