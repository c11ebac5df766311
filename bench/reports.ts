import { statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { CheckResult } from "../src/check/result.js";
import { writePnml } from "../src/formats/pnml/write.js";
import { launchChromium } from "../test/support/chromium.js";
import { longChoice } from "../test/support/long-choice.js";
import { corpusPath, figure, jsonLines, measure, printTable, scratch, WHYNET } from "./harness.js";

/** Seconds from the start of loading until the scripts have run and a frame is painted. */
const DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))))";
const REPEATS = 3;

/** The size of a report and the time to write and to draw it, for unsound IBM nets by size and for a huge net. */
export default async function (): Promise<void> {
  const all = measure([...WHYNET, "check", "--json", "--repairs", "none", corpusPath("workflow", "ibm")]);
  const nodes = ({ net }: CheckResult): number => net!.places + net!.transitions;
  const unsound = jsonLines<CheckResult>(all).filter(({ verdict }) => verdict === "violated");
  unsound.sort((a, b) => nodes(a) - nodes(b));
  const huge = join(scratch, "two-chains.pnml");
  writeFileSync(huge, writePnml({ net: longChoice(2_500), notes: [] }).content);
  const models = [...[0, 0.5, 0.9, 1].map((share) => unsound[Math.floor(share * (unsound.length - 1))].model), huge];

  const browser = await launchChromium();
  const report = join(scratch, "report.html");
  const rows: (string | number)[][] = [["Net", "Nodes", "MB", "Write, wall s", "Write, CPU s", "Draw, wall s"]];
  for (const model of models) {
    const runs = Array.from({ length: REPEATS }, () =>
      measure([...WHYNET, "check", "--json", model, "--report", report]),
    );
    const draws: number[] = [];
    while (draws.length < REPEATS) {
      const page = await browser.newPage({ offline: true });
      await page.goto(pathToFileURL(report).href);
      draws.push(await page.evaluate<number>(DRAWN));
      await page.close();
    }
    const best = [runs.map(({ wall }) => wall), runs.map(({ cpu }) => cpu), draws].map((times) =>
      figure(Math.min(...times), 2),
    );
    rows.push([
      basename(model),
      nodes(jsonLines<CheckResult>(runs[0])[0]),
      figure(statSync(report).size / 1e6, 2),
      ...best,
    ]);
  }
  await browser.close();
  printTable(rows);
}
