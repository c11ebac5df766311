import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { browserTest } from "./support/browser.js";
import { launchChromium } from "./support/chromium.js";
import { replaceShape, serveModeler, shape, verdictOn } from "./support/modeler.js";

browserTest("the example verifies while the user draws", async () => {
  const [{ address, stop }, browser] = await Promise.all([serveModeler(), launchChromium()]);
  onTestFinished(() => browser.close().finally(stop));
  const page = await browser.newPage({ viewport: { width: 1300, height: 620 } });
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  const marked = (marker: string) =>
    page.locator(`.djs-element.${marker}`).evaluateAll((all) => all.map((each) => each.dataset.elementId).sort());
  await page.goto(address);

  expect(await verdictOn(page)).toBe("Not sound");
  expect(await marked("fault")).toContain("join");
  expect(await marked("path")).toEqual(["flight", "full", "split"]);
  expect(await page.locator(".step.cause").textContent()).toBe("2 cause");
  if (process.env.WHYNET_SCREENSHOT) await page.screenshot({ path: process.env.WHYNET_SCREENSHOT });

  await replaceShape(page, "join", "exclusive-gateway");
  expect(await verdictOn(page)).toBe("Not sound");
  expect(await page.locator("#findings").textContent()).toMatch(/twice|two tokens/);

  await replaceShape(page, "split", "exclusive-gateway");
  expect(await verdictOn(page)).toBe("Sound");
  expect([await marked("fault"), await marked("path"), await page.locator(".step").count()]).toEqual([[], [], 0]);

  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  expect(await verdictOn(page)).toBe("Not sound");
  await page.getByRole("button", { name: /"Send itinerary" inclusive/ }).click();
  await expect.poll(() => verdictOn(page), { timeout: 20_000 }).toBe("Sound");
  expect(await shape(page, "join").locator("circle").count()).toBe(1);

  await page.setInputFiles("#open", "nets/order.pnml");
  await expect.poll(() => verdictOn(page), { timeout: 20_000 }).toBe("Not checked");
  expect(errors).toEqual([]);
});

test("the example fits the package's types", () => {
  const { stdout, status } = spawnSync("node_modules/.bin/tsc", ["-p", "examples/bpmn-modeler"], { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});
