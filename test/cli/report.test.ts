import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { browserTest, expectAccessible, openPage, shown } from "../support/browser.js";
import { scratchFolder, whynet } from "../support/cli.js";

const [ORDER, REPAIRED] = ["order", "order-repaired"].map((name) => readFileSync(`nets/${name}.pnml`, "utf8"));

browserTest("a folder gets an index that sorts, filters and links to a page a model", async () => {
  const models = scratchFolder({ "a/x.pnml": REPAIRED, "b/X.pnml": ORDER, "bad.pnml": "<pnml>", "c #%.pnml": ORDER });
  const folder = join(scratchFolder(), "new");
  const { status, results } = whynet("check", models, "--report", folder, "--json");
  expect([status, results.length]).toEqual([2, 4]);
  expect(readdirSync(folder).sort()).toEqual(["X.pnml-2.html", "c___.pnml.html", "index.html", "x.pnml.html"]);

  const page = await openPage(join(folder, "index.html"));
  const names = () => shown(page, "tbody td:first-child").allTextContents();
  expect(await page.textContent("h1")).toBe("4 models: 2 violated, 1 with bad input and 1 fine.");
  expect(await names()).toEqual(["b/X.pnml", "c #%.pnml", "bad.pnml", "a/x.pnml"]);
  await page.getByRole("button", { name: "Model" }).click();
  expect(await names()).toEqual(["a/x.pnml", "b/X.pnml", "bad.pnml", "c #%.pnml"]);
  await page.getByRole("button", { name: "violated" }).click();
  expect(await names()).toEqual(["b/X.pnml", "c #%.pnml"]);
  await page.fill("input", "#");
  await expectAccessible(page);
  await shown(page, "tbody a").click();
  await page.waitForURL(/c___/);
  expect(await page.textContent("h1")).toContain("c #%.pnml: not sound");
});

test("a report changes nothing else in the JSON, and explain writes one too", () => {
  const report = join(scratchFolder(), "report.html");
  const args = ["explain", "nets/order.pnml", "nets/order.path", "--json"];
  const [plain] = whynet(...args).results;
  expect(whynet(...args, "--report", report).results).toEqual([{ ...plain, report, stats: expect.anything() }]);
  expect(readFileSync(report, "utf8")).toContain("order.pnml: not sound, with 1 deadlock.");
});

test.skipIf(process.platform === "win32")("a report that cannot be written leaves the earlier one whole", () => {
  const folder = scratchFolder({ "report.html": "earlier" });
  const script = 'ulimit -f 100; exec "$@"';
  const command = [process.execPath, "bin/whynet", "check", "nets/order.pnml", "--report", join(folder, "report.html")];
  const { status, stderr } = spawnSync("sh", ["-c", script, "sh", ...command], { encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot write ".*report.html": file too large/)]);
  expect(readdirSync(folder)).toEqual(["report.html"]);
  expect(readFileSync(join(folder, "report.html"), "utf8")).toBe("earlier");
});

test("a report never takes the place of a model, and several models need a folder", () => {
  const folder = scratchFolder({ "a.pnml": ORDER, "b.pnml": ORDER });
  const [a, b] = [join(folder, "a.pnml"), join(folder, "b.pnml")];
  expect(whynet("check", "--report", a, b)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Cannot write"),
  });
  expect(whynet("explain", b, "nets/order.path", "--report", a).stderr).toContain("ends in .html");
  expect(whynet("check", a, b, "--report", join(folder, "one.html")).stderr).toContain("must be a folder");
  expect(readFileSync(a, "utf8")).toBe(ORDER);
});

test("--watch follows every way of saving, and keeps the report while the file is broken", async () => {
  const folder = scratchFolder({ "model.pnml": ORDER });
  const [model, report] = [join(folder, "model.pnml"), join(folder, "report.html")];
  const watcher = spawn(process.execPath, ["bin/whynet", "check", model, "--watch", "--json", "--report", report]);
  onTestFinished(() => void watcher.kill());
  let output = "";
  watcher.stdout.on("data", (data) => (output += data));
  const expectRun = async (count: number, outcome: string, headline: string) => {
    await expect.poll(() => output.split("\n").length - 1, { timeout: 20_000 }).toBe(count);
    expect(output.trim().split("\n").at(-1)).toContain(outcome);
    expect(readFileSync(report, "utf8")).toContain(`<h1>model.pnml: ${headline}`);
  };
  await expectRun(1, '"violated"', "not sound");
  writeFileSync(model, "<pnml>");
  await expectRun(2, '"error"', "not sound");
  writeFileSync(join(folder, "saving"), REPAIRED);
  renameSync(join(folder, "saving"), model);
  await expectRun(3, '"holds"', "sound");
});

test.each([
  ["summary.pdf", "must be a folder, or a file whose name ends in .html"],
  ["notes/report.html", "a file stands where its folder should be"],
])("the report %s is refused", (name, message) => {
  const folder = scratchFolder({ notes: "" });
  const { status, stderr } = whynet("check", "nets/order.pnml", "--report", join(folder, name));
  expect([status, stderr, readdirSync(folder)]).toEqual([2, expect.stringContaining(message), ["notes"]]);
});
