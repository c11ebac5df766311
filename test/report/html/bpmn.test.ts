import { join } from "node:path";
import { expect } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import type { Source } from "../../../src/tasks/task.js";
import { bpmnOf } from "../../support/bpmn-sketch.js";
import { scratchFolder } from "../../support/cli.js";
import { browserTest, clickThrough, expectAccessible, namesOf, openPage, shown } from "../../support/browser.js";

async function reportOf(source: Source, name: string) {
  const report = join(scratchFolder(), `${name}.html`);
  expect(await check(source, { report })).toHaveProperty("report", report);
  return report;
}

browserTest("the file's own diagram is marked, with scripts and without", { timeout: 60_000 }, async () => {
  const report = await reportOf("nets/trip.bpmn", "trip");
  for (const javaScriptEnabled of [false, true]) {
    const page = await openPage(report, { javaScriptEnabled });
    expect(await page.locator("h1").textContent()).toContain("not sound");
    expect(await namesOf(page, '.bpmn [data-mark="cause"]')).toEqual(["No room"]);
    expect(await page.locator('.bpmn [data-key="flight_join"] .tokens').textContent()).toBe("●");
    if (!javaScriptEnabled) continue;
    await page.waitForSelector(".bpmn[data-drawn] .in-notation [data-element-id='full']");
    expect(await shown(page, ".bjs-powered-by").count()).toBe(1);
    await expectAccessible(page);
  }
});

browserTest("a file without a diagram is laid out, and its names stay text", { timeout: 60_000 }, async () => {
  const sketch = bpmnOf(
    "s:start>w:sub { i:start>f:and>a>m:xor>o:end f>b>m } w>x:xor>w x>e:end t/timer@w>z | u:start>v lost",
  );
  const content = sketch.replace('name="A"', 'name="&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;"');
  const page = await openPage(await reportOf({ name: "bare.bpmn", content }, "bare"));
  await page.waitForSelector(".bpmn[data-drawn]");
  expect(await page.locator(".in-notation").count()).toBe(2);
  await clickThrough(page);
  expect(await namesOf(page, '.bpmn [data-mark="fault"]')).toEqual(["LOST"]);
});
