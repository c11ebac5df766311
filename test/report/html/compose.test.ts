import { join } from "node:path";
import { expect } from "vitest";
import { compose } from "../../../src/tasks/compose/compose.js";
import { browserTest, clickThrough, expectAccessible, openPage, shown } from "../../support/browser.js";
import { scratchFolder } from "../../support/cli.js";

browserTest(
  "a sequence chart shows queues, values and times, and names stay text",
  async () => {
    const report = join(scratchFolder(), "page.html");
    const content = `process \`<b>A</b>\` { mark go; price = 2 + 3; wait 2 days; send offer(price) to B }
    process B { pick { on offer(price) from \`<b>A</b>\` {} after 1 day { receive reminder from \`<b>A</b>\` } } }
    measure slow: from go to sent(offer)`;
    await compose({ name: "late.proc", content }, { report });
    const page = await openPage(report);
    const chart = await shown(page, ".sequence").textContent();
    for (const text of ["<b>A</b>", "price = 5", "2 days", "in transit: offer(5)", "✕ blocked"])
      expect(chart).toContain(text);
    await shown(page, '.sequence [data-mark="symptom"], .sequence [data-mark="cause"]').first().click();
    expect(await shown(page, ".order .selected").count()).toBe(1);
    await expectAccessible(page);
    expect(await shown(page, ".tab").count()).toBe(3);
    await clickThrough(page);
  },
  60_000,
);
