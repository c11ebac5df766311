import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diagnose } from "../../../src/index.js";
import { browserTest, clickThrough, expectAccessible, namesOf, openPage, shown } from "../../support/browser.js";
import { scratchFolder, whynet } from "../../support/cli.js";
import { netOf } from "../../support/nets.js";
import { pnmlOf } from "../../support/reports.js";

const SAMPLE = ["nets/sample-test.proc", "nets/sample-test.jsonl"] as const;
const ORDERS = ["nets/order-fulfilment.proc", "nets/order-fulfilment.csv"] as const;

browserTest("a case shows its causes beside the process and the trace, and each conflict's path", async () => {
  const report = join(scratchFolder(), "case.html");
  const [result] = await diagnose(...SAMPLE, { report });
  expect(result).not.toHaveProperty("executions");
  const page = await openPage(report);
  expect(await page.locator(".ranking .name").allTextContents()).toEqual([
    "SAMPLE(spec1) → s1",
    "SEC2(s1) → r2_1",
    "REM(s1) → s2",
  ]);
  expect(await shown(page, ".reasons").textContent()).toMatch(/The run fails whatever SEC1 answers.*Execute .* again/s);
  await page.locator(".ranking .name").nth(1).click();
  expect((await shown(page, ".line.selected code").allTextContents()).map((text) => text.trim())).toEqual([
    "r2 = SEC2(s)",
    "SEC2(s1) → r2_1",
  ]);
  await expectAccessible(page);

  await page.locator(".tab").nth(1).click();
  expect(await namesOf(page, ".order .node")).toEqual(
    expect.arrayContaining(["X1(SEC1(s1)) → true", "SEC2(s1) → r2_1"]),
  );
  expect(await shown(page, '.line[data-mark="suspect"] .number').allTextContents()).toEqual(["3", "6"]);
  await shown(page, '.line[data-mark="fault"]').click();
  expect(await namesOf(page, ".order .selected")).toEqual(["GUARD(s1) fails"]);
  await clickThrough(page);
});

browserTest("a log shows the blame, and leads to each case", async () => {
  const report = join(scratchFolder(), "log.html");
  expect(whynet("diagnose", ...ORDERS, "--report", report).status).toBe(1);
  const page = await openPage(report);
  expect(await page.textContent("h1")).toContain("10 cases: 5 passed, 4 failed, 1 left the process");
  expect(await page.textContent(".blame tbody tr")).toMatch(/^LookUpAddress33%/);
  await page.getByRole("link", { name: "A-1008" }).click();
  expect(await shown(page, "h2").allTextContents()).toContain("Where it leaves the process");
  await expectAccessible(page);
});

browserTest("a process that is a net is drawn as one", async () => {
  const report = join(scratchFolder(), "case.html");
  const model = { name: "net.pnml", content: pnmlOf(netOf({ a: 1 }, "first: a -> b", "second: b -> c")) };
  const log = ["first", "second"].map((activity, id) => JSON.stringify({ id: `e${id}`, activity })).join("\n");
  await diagnose(model, { name: "log.jsonl", content: log }, { report });
  const page = await openPage(report);
  await page.locator(".line", { hasText: "second" }).click();
  expect(await namesOf(page, ".net .selected")).toEqual(["second"]);
});

browserTest("odd values of a log stay text", async () => {
  const value = '</script><b x="\\N">';
  const folder = scratchFolder({
    "log.jsonl": readFileSync(SAMPLE[1], "utf8").replaceAll('"s1"', JSON.stringify(value)),
  });
  const [result] = await diagnose(SAMPLE[0], join(folder, "log.jsonl"), { report: join(folder, "case.html") });
  const page = await openPage(join(folder, "case.html"));
  expect("suspects" in result && result.suspects![0].out[0]).toContain("</script><b x=");
  expect(await page.textContent(".ranking")).toContain("suspects" in result && result.suspects![0].out[0]);
  expect(await page.locator("b[x]").count()).toBe(0);
});

test("several logs get an index, and a page that cannot be written is an error beside the results", () => {
  const folder = scratchFolder({ file: "" });
  whynet("diagnose", "nets", "--report", folder);
  const index = readFileSync(join(folder, "index.html"), "utf8");
  expect(index).toContain('href="order-fulfilment.csv.html"');
  expect(readFileSync(join(folder, "sample-test.jsonl.html"), "utf8")).toContain("2 possible causes");

  const { status, results } = whynet("diagnose", ...SAMPLE, "--json", "--report", join(folder, "file", "case.html"));
  expect(status).toBe(2);
  expect(results).toMatchObject([
    { verdict: "violated" },
    { error: { message: expect.stringContaining("Cannot write") } },
  ]);
});
