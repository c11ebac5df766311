import { readFileSync, rmSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { compileGrammars } from "./grammars.js";
import { bundlePageAssets } from "./page-assets.js";

/** What an ordinary command loads. Bundling these halves the start-up; the others load on demand. */
const BUNDLED = ["commander", "encoding-sniffer", "fastest-levenshtein", "saxes"];
/** Threads start from these, which lie beside the chunks that start them. */
const WORKERS = { "mcc-worker": "src/tasks/mcc-worker.ts" };

const { dependencies, version } = JSON.parse(readFileSync("package.json", "utf8"));
const shared: BuildOptions = { bundle: true, splitting: true, format: "esm", platform: "node", target: "node20" };

rmSync("dist", { recursive: true, force: true });
compileGrammars();
await bundlePageAssets();
await build({
  ...shared,
  entryPoints: { index: "src/index.ts", ...WORKERS },
  outdir: "dist/lib",
  packages: "external",
});
await build({
  ...shared,
  entryPoints: { main: "src/cli/main.ts", ...WORKERS },
  outdir: "dist/cli",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  define: { WHYNET_VERSION: JSON.stringify(version) },
  // The bundled CommonJS packages require Node's built-in modules.
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
});
