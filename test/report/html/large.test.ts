import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { wrap } from "../../../src/report/html/labels.js";
import { sourceListing } from "../../../src/report/html/source-listing.js";
import { checkAll } from "../../../src/tasks/check/check-all.js";
import { check } from "../../../src/tasks/check/check.js";
import { bpmnOf } from "../../support/bpmn-sketch.js";
import { browserTest, openPage, shown } from "../../support/browser.js";
import { scratchFolder } from "../../support/cli.js";

browserTest("the pages of a large folder share their scripts", async () => {
  const [models, report] = [scratchFolder(), scratchFolder()];
  for (let copy = 0; copy < 21; copy++) copyFileSync("nets/trip.bpmn", join(models, `${copy}.bpmn`));
  for await (const result of checkAll([models], { report })) expect(result).toMatchObject({ verdict: "violated" });
  expect(
    readdirSync(report)
      .filter((name) => name.endsWith(".js"))
      .sort(),
  ).toEqual(["whynet-bpmn.js", "whynet-page.js", "whynet-unfold.js"]);
  expect(statSync(join(report, "0.bpmn.html")).size).toBeLessThan(50_000);

  const page = await openPage(join(report, "0.bpmn.html"));
  await page.waitForSelector(".in-notation");
  await shown(page, ".stages button").last().click();
  await expect.poll(() => shown(page, ".order .node").count(), { timeout: 20_000 }).toBe(6);
});

test("the page of a huge diagram explains the fault, and stays small", async () => {
  const chain = Array.from({ length: 12_000 }, (_, at) => `t${at}>t${at + 1}`).join(" ");
  const report = join(scratchFolder(), "page.html");
  await check({ name: "long.bpmn", content: bpmnOf(`s:start>t0 ${chain} t12000>x:xor>j:and x>y>j`) }, { report });
  const page = readFileSync(report, "utf8");
  expect(page).toMatch(/waits for ever[^]*Essential path[^]*12,005 nodes, is too large to draw/);
  expect(page.length).toBeLessThan(200_000);
}, 60_000);

test("a long listing keeps its marked lines", () => {
  const lines = Array.from({ length: 50_000 }, (_, at) => at + 1);
  const { text } = sourceListing({
    text: lines.join("\n"),
    linked: lines,
    highlights: [{ key: "line 49000", mark: "fault" }],
  });
  expect(text).toContain('data-key="line 49000"');
  expect(text.length).toBeLessThan(1_000_000);
});

test("a right-to-left override cannot turn the quotes of a picture's note round", () => {
  expect(wrap('instead of "a\u202eb"', 30, 3)).toEqual(['instead of "ab"']);
});
