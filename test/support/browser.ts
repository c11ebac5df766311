import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findChromium, launchChromium } from "./chromium.js";

/** A test that needs Chromium. `npm run verify` installs it where it may, and CI insists on it. */
export const browserTest = test.skipIf(findChromium() === undefined);

/** One browser serves all the tests of a process, and ends with it. */
let browser: Promise<Browser> | undefined;

/** Opens a file with the network off. The test fails on any request but for a folder's scripts, and on any console error or dialog. */
export async function openPage(path: string, options: BrowserContextOptions = {}): Promise<Page> {
  const viewport = { width: 1440, height: 900 };
  const context = await (await (browser ??= launchChromium())).newContext({ offline: true, viewport, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(data|blob):|^file:.*\/whynet-\w+\.js$/.test(request.url()))
      faults.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(path).href);
  return page;
}

/** axe-core finds nothing serious, in light or in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual(
      [],
    );
  }
}

/** The visible elements that match. */
export function shown(page: Page, selector: string) {
  return page.locator(selector).filter({ visible: true });
}

/** The names of the visible nodes of pictures that match. */
export function namesOf(page: Page, selector: string): Promise<string[]> {
  return shown(page, selector).locator("title").allTextContents();
}

/** Shows every scene, picture and stage of a page, and steps each replay. */
export async function clickThrough(page: Page): Promise<void> {
  const tabs = await shown(page, ".tab").all();
  for (const tab of tabs.length > 0 ? tabs : [undefined]) {
    await tab?.click();
    for (const button of await shown(page, ".switch button, [data-stage]:enabled").all()) {
      await button.click();
      await expect.poll(() => button.getAttribute("aria-pressed"), { timeout: 20_000 }).toBe("true");
    }
    for (const button of await shown(page, '[data-move="start"], [data-move="next"], [data-tool="fit"]').all())
      await button.click();
  }
}
