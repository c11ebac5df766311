import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { browserTest, clickThrough, expectAccessible, namesOf, openPage, shown } from "../../support/browser.js";
import { scratchFolder, whynet } from "../../support/cli.js";

browserTest(
  "the page of a run has dashed preemptions, and lights up the past of an event",
  async () => {
    const folder = scratchFolder({
      "a.orc": 'val r = Ref(0)\nval x = r := "</script><b>" >> stop | Rwait(1)\nx >> r? | r := 2 >> stop',
    });
    const report = join(folder, "a.html");
    expect(whynet("run", join(folder, "a.orc"), "--report", report, "--why", "publish", "--all").status).toBe(0);
    const page = await openPage(report);
    await clickThrough(page);
    expect(await page.locator(".scene:not([hidden]) .edge [stroke-dasharray]").count()).toBeGreaterThan(0);
    await shown(page, ".order .node").filter({ hasText: "x is signal" }).click();
    expect(await namesOf(page, ".order .node.past")).toEqual(["Rwait(1)", "Rwait(1) returns", "x is signal"]);
    await page.keyboard.press("Escape");
    await expectAccessible(page);
  },
  60_000,
);

test("several programs get a page each and an index", () => {
  const folder = scratchFolder({ "in/a.orc": "1", "in/b.orc": "(" });
  expect(whynet("run", join(folder, "in"), "--report", join(folder, "out")).status).toBe(2);
  expect(["index.html", "a.orc.html"].map((name) => existsSync(join(folder, "out", name)))).toEqual([true, true]);
});
