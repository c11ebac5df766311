import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { bundleForBrowsers } from "./browser-bundle.js";
import { compileGrammars } from "./grammars.js";
import { assetsBeside, bundlePageAssets } from "./page-assets.js";

/** What an ordinary command loads. The other packages load on demand. */
const BUNDLED = ["@exodus/bytes", "commander", "encoding-sniffer", "fastest-levenshtein", "pathe", "saxes"];
/** The functions that checking these runs are compiled ahead. */
const WARM_UP = ["nets/order.pnml", "nets/claim.pnml", "nets/order-repaired.pnml", "nets/trip.bpmn"];

const { dependencies, version } = JSON.parse(readFileSync("package.json", "utf8"));
const shared: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  plugins: [assetsBeside("dist/lib")],
  define: { WHYNET_VERSION: JSON.stringify(version), WHYNET_SOURCES: JSON.stringify(digestOfSources()) },
};

/** Tells builds of one version apart, so that a queue never mixes their results. */
function digestOfSources(): string {
  const paths = readdirSync("src", { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  const digest = createHash("sha256");
  for (const path of paths.filter((each) => /\.(ts|peggy|css)$/.test(each) && !each.includes(".generated.")).sort())
    digest.update(readFileSync(`src/${path}`, "utf8").replaceAll("\r", ""));
  return digest.digest("hex").slice(0, 8);
}

rmSync("dist", { recursive: true, force: true });
compileGrammars();
await bundlePageAssets();
await build({
  ...shared,
  entryPoints: { index: "src/index.ts", thread: "src/tasks/threads/entry.ts" },
  outdir: "dist/lib",
  packages: "external",
});
await bundleForBrowsers("dist/browser/index.js");
// One script, as `bin/whynet` expects it. Parts that the source imports on demand are still set up on demand.
await build({
  ...shared,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/lib/command.js",
  format: "iife",
  splitting: false,
  supported: { "dynamic-import": false },
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  define: { ...shared.define, "import.meta.url": "commandUrl" },
  banner: { js: '(function (require, commandUrl) { "use strict";' },
  footer: { js: "})" },
});
// Node reads ASCII three times as fast as other UTF-8, and esbuild leaves templates and patterns unescaped.
const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync("dist/lib/command.js", readFileSync("dist/lib/command.js", "utf8").replace(/[\u0080-\uffff]/g, escaped));
spawnSync(process.execPath, ["bin/whynet", "check", ...WARM_UP], { env: { ...process.env, WHYNET_SAVE_CODE: "1" } });
