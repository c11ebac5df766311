/* CPU time and peak memory of reading a log, in a fresh process each: tsx bench/read-logs.ts [cases] [extension...] */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { orderCases, writeLog } from "./large-log.js";

const READER = `
  import { Budget } from "../src/core/budget.js";
  import { readLog } from "../src/tasks/log-input.js";
  let events = 0;
  for await (const found of readLog(process.argv[2], {}, new Budget())) events += found.events.length;
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(events, "events,", ((userCPUTime + systemCPUTime) / 1e6).toFixed(1), "s,", Math.round(maxRSS / 1024), "MiB");`;

const [cases = "100000", ...chosen] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "whynet-logs-"));
try {
  const reader = join(folder, "reader.mjs");
  buildSync({
    stdin: { contents: READER, resolveDir: import.meta.dirname },
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile: reader,
  });
  for (const extension of chosen.length > 0 ? chosen : ["jsonl", "csv", "xes", "otlp.json", "otlp.jsonl.gz"]) {
    const log = join(folder, `orders.${extension}`);
    await writeLog(log, orderCases(Number(cases)));
    const figures = execFileSync(process.execPath, [reader, log], { encoding: "utf8" }).trim();
    console.log(`${extension}: ${Math.round(statSync(log).size / 1e6)} MB, ${figures}`);
    rmSync(log);
  }
} finally {
  rmSync(folder, { recursive: true });
}
