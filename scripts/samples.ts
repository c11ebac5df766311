import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { check, diagnose, isBadInput } from "../src/index.js";
import { launchChromium } from "../test/support/chromium.js";

// Writes the sample reports, and the screenshot that the documentation shows.
const results = [
  await check("nets/order.pnml", { report: "reports/order.html" }),
  ...(await diagnose("nets/sample-test.proc", "nets/sample-test.jsonl", { report: "reports/sample-test.html" })),
  ...(await diagnose("nets/order-fulfilment.proc", "nets/order-fulfilment.csv", {
    report: "reports/order-fulfilment.html",
  })),
];
for (const result of results) if (isBadInput(result)) throw new Error(result.error.message);

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1360, height: 830 }, offline: true });
await page.goto(pathToFileURL(resolve("reports/order.html")).href);
await page.screenshot({ path: "docs/report.png" });
await browser.close();
