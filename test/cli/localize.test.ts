import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { browserTest, expectAccessible, openPage, shown } from "../support/browser.js";
import { scratchFolder, whynet } from "../support/cli.js";

const SLOW = { timeout: 90_000 };
const VEGAN = readFileSync("nets/vegan-restaurants.proc", "utf8");

test("takes a folder, goes on after bad input, and writes a page for each process", SLOW, () => {
  const folder = scratchFolder({
    "a.proc": VEGAN.replace("validate(z)", "validate(place)"),
    "b.proc": VEGAN.replaceAll("\n", "\r\n"),
    "c.proc": VEGAN.replace("not isGood", "isGood"),
    "d.pnml": "",
  });
  const { status, results } = whynet("localize", folder, "--json", "--report", join(folder, "out"));
  expect(status).toBe(2);
  expect(results).toMatchObject([{ error: { line: 19 } }, { verdict: "violated" }, { verdict: "holds" }]);
  expect(results[1].repairs[0].edits).toEqual([
    { line: 20, before: "      if not isGoodRating(y) {", after: ["      if isGoodRating(y) {"] },
  ]);
  expect(readdirSync(join(folder, "out"))).toEqual(["b.proc.html", "c.proc.html", "index.html"]);
});

test("names the methods when one is misspelt", SLOW, () => {
  const { status, stderr } = whynet("localize", "nets/vegan-restaurants.proc", "--method", "maxsat");
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean "maxsmt"?')]);
});

browserTest("the page marks the suspects, and shows the run and the repair as text", SLOW, async () => {
  const folder = scratchFolder({ "a.proc": VEGAN.replaceAll("isGoodRating", "`<img src=x>`") });
  expect(whynet("localize", join(folder, "a.proc"), "--report", join(folder, "a.html")).status).toBe(1);
  const page = await openPage(join(folder, "a.html"));
  expect(await shown(page, '.listing [data-mark="fault"] code').textContent()).toContain("if not `<img src=x>`(y)");
  expect(await shown(page, '.diff [data-sign="+"]').textContent()).toContain("if `<img src=x>`(y)");
  expect(await shown(page, ".failing-run").textContent()).toContain("y = rating1");
  await expectAccessible(page);
});
