import { join } from "node:path";
import { expect } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import { replying } from "../../support/bpel.js";
import { browserTest, clickThrough, expectAccessible, namesOf, openPage, shown } from "../../support/browser.js";
import { scratchFolder } from "../../support/cli.js";
import { reportOf } from "../../support/reports.js";

browserTest("the source stands beside the essential path, and they are selected together", async () => {
  const page = await openPage(await reportOf("nets/trip.bpel"));
  const line = (number: number) => shown(page, `.listing [data-key="line ${number}"]`);
  expect(await line(41).textContent()).toMatch(/<if name="OverBudget">.*cause/);
  expect(await line(29).getAttribute("data-mark")).toBe("origin");
  const [source, picture] = [await shown(page, ".listing").boundingBox(), await shown(page, ".order").boundingBox()];
  expect(source!.x + source!.width).toBeLessThanOrEqual(picture!.x);

  await line(41).click();
  expect(await namesOf(page, ".order .selected")).toEqual(["$total.euros > 1000 is true (line 41)"]);
  await clickThrough(page);
  await expectAccessible(page);
});

browserTest("names stay text, and a sound process shows its source", async () => {
  const name = "&lt;img src=x onerror=alert(1)>";
  for (const activity of [`<throw name="${name}" faultName="t:x"/>`, `<empty name="${name}"/>`]) {
    const report = join(scratchFolder(), "report.html");
    await check(replying(activity), { report });
    const page = await openPage(report);
    await clickThrough(page);
    expect([await page.locator("img").count(), await shown(page, ".listing").count()]).toEqual([0, 1]);
  }
});
