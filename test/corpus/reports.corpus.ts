import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/tasks/check/check.js";
import { findModels } from "../../src/tasks/input.js";
import { browserTest, clickThrough, expectAccessible, openPage, shown } from "../support/browser.js";
import { scratchFolder } from "../support/cli.js";
import { corpusPath } from "../support/corpus.js";
import { reportOf } from "../support/reports.js";

browserTest.each([
  ["the smallest", "B2.s00000213__s00004885"],
  ["a typical", "B2.s00000571__s00004390"],
  ["Lohmann and Fahland's", "B3.s00000823__s00006200"],
  ["the largest", "B3.s00000565__s00003960"],
])("every view of %s unsound IBM net works", async (_, name) => {
  const report = await reportOf(corpusPath("workflow", "ibm", `${name}.pnml`));
  expect(readFileSync(report).length).toBeLessThan(1_500_000);
  const page = await openPage(report);
  await expectAccessible(page);
  await clickThrough(page);
  expect(await shown(page, '.whole [data-mark="fault"]').count()).toBeGreaterThan(0);
});

test("a sample of the nets from all sources gets whole pictures with each fault marked", async () => {
  const report = join(scratchFolder(), "report.html");
  const every = (step: number, ...path: string[]) =>
    findModels([corpusPath(...path)]).filter((file, index) => file.endsWith(".pnml") && index % step === 0);
  let drawn = 0;
  for (const model of [...every(25, "workflow"), ...every(3, "pnml-dialects"), ...every(3, "field")]) {
    const result = await check(model, { report, timeout: 20 });
    if (!("verdict" in result) || result.verdict !== "violated" || result.net!.arcs > 1_000) continue;
    const page = readFileSync(report, "utf8").replace(/<script>.*/s, "");
    expect(page, model).toMatch(/<div class="picture whole"><div class="viewer">/);
    expect(page, model).not.toMatch(/NaN|undefined|Infinity/);
    if (result.findings[0].witness?.length) expect(page, model).toMatch(/<g class="(place|transition)[^>]*data-mark=/);
    drawn++;
  }
  expect(drawn).toBeGreaterThan(30);
});
