import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import { readXml } from "../../../src/formats/xml/reader.js";
import type { Net } from "../../../src/net/net.js";
import { browserTest, clickThrough, expectAccessible, namesOf, openPage, shown } from "../../support/browser.js";
import { longChoice } from "../../support/long-choice.js";
import { netOf } from "../../support/nets.js";
import { reportOf } from "../../support/reports.js";

const node = (page: Page, within: string, name: string) =>
  shown(page, `${within} [data-key]`).filter({ has: page.locator("title", { hasText: new RegExp(`^${name}$`) }) });
const marked = (page: Page) => namesOf(page, ".net .place:has(.tokens:not(:empty))");
const transform = (page: Page) => shown(page, ".picture .canvas").evaluate((canvas) => canvas.style.transform);

browserTest("a deadlock is marked, selected, replayed, unfolded and saved", async () => {
  const page = await openPage(await reportOf("nets/order.pnml"));
  expect(await page.textContent("h1")).toBe("order.pnml: not sound, with 1 deadlock.");
  expect(await page.textContent(".advice")).toContain('Add an arc from "File receipt" to "paid"');
  for (const [name, word] of [
    ["Take cash", "cause"],
    ["Pack parcel", "symptom"],
    ["Ship", "stuck"],
    ["Send invoice", "not taken"],
  ])
    expect(await node(page, ".net", name).locator(".badge").textContent()).toContain(word);
  expect(await node(page, ".net", "Wrap plainly").getAttribute("data-mark")).toBeNull();

  await node(page, ".order", "Take cash").click();
  expect(await namesOf(page, ".net .selected")).toEqual(["Take cash"]);
  await node(page, ".net", "Pack parcel").click();
  expect(await namesOf(page, ".order .selected")).toEqual(["Pack parcel"]);

  expect(await marked(page)).toEqual(["packed", "receipt filed"]);
  await page.click('[data-move="start"]');
  expect(await marked(page)).toEqual(["order received"]);
  await page.click('[data-move="next"]');
  expect(await marked(page)).toEqual(["to pay", "to pack"]);

  for (const [stage, count] of [
    [1, 4],
    [2, 5],
    [3, 6],
    [0, 3],
  ]) {
    await page.click(`[data-stage="${stage}"]`);
    await expect.poll(() => page.locator(".order .node").count(), { timeout: 20_000 }).toBe(count);
    expect(await namesOf(page, ".order .selected")).toEqual(["Accept order"]);
    expect(await namesOf(page, '.order [data-mark="cause"]')).toEqual(["Take cash"]);
  }

  const [download] = await Promise.all([page.waitForEvent("download"), page.click('.picture [data-tool="save"]')]);
  const svg = readFileSync(await download.path(), "utf8");
  expect((await readXml(svg, new Budget())).name).toBe("svg");
  expect(svg).toMatch(/stroke: rgb.*Take cash/s);
  await expectAccessible(page);
});

browserTest("the keyboard selects, pans and zooms, and so does the mouse", async () => {
  const page = await openPage(await reportOf("nets/claim.pnml"));
  const focused = () => page.evaluate("document.activeElement.matches('.order .node')");
  for (let presses = 0; presses < 30 && !(await focused()); presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await namesOf(page, ".net .selected")).toEqual(["Start full review"]);
  await page.keyboard.press("Escape");
  expect(await page.locator(".selected").count()).toBe(0);

  const seen = [await transform(page)];
  await page.focus(".picture .viewport");
  for (const key of ["+", "ArrowLeft"]) {
    await page.keyboard.press(key);
    seen.push(await transform(page));
  }
  await page.hover(".picture .viewport", { position: { x: 10, y: 10 } });
  await page.mouse.down();
  await page.mouse.move(400, 500);
  await page.mouse.up();
  seen.push(await transform(page));
  expect(new Set(seen).size).toBe(4);
  await page.click('.picture [data-tool="fit"]');
  expect(await transform(page)).toBe(seen[0]);
});

browserTest("a larger net has a close-up a finding, and the search goes on in the whole model", async () => {
  const page = await openPage(await reportOf(longChoice(12)));
  expect(await page.locator(".tab").count()).toBe(2);
  expect(await namesOf(page, ".net [data-key]")).not.toContain("right_step6");
  expect(await shown(page, ".skip text").allTextContents()).toContain("11 steps");
  await shown(page, '[type="search"]').fill("RIGHT_step6");
  expect(await namesOf(page, ".whole .selected")).toEqual(["right_step6"]);
  const [inner, outer] = await Promise.all(
    [".whole .selected", ".whole .viewport"].map((part) => shown(page, part).boundingBox()),
  );
  expect(inner!.y > outer!.y && inner!.y < outer!.y + outer!.height && inner!.height > 20).toBe(true);
  await clickThrough(page);
  expect(await namesOf(page, '.whole [data-mark="fault"]')).toEqual(["join"]);
  await expectAccessible(page);
});

browserTest("without scripts and in print, the verdict, every finding and the first picture show", async () => {
  const report = await reportOf(longChoice(2));
  for (const javaScriptEnabled of [false, true]) {
    const page = await openPage(report, { javaScriptEnabled });
    if (javaScriptEnabled) await page.emulateMedia({ media: "print" });
    expect(await shown(page, "h1").textContent()).toContain("not sound");
    expect(await shown(page, "h2").allTextContents()).toEqual(["Deadlock", "Dead step", "Notes"]);
    expect(await namesOf(page, '.net [data-mark="fault"]')).toEqual(["join"]);
    expect(await shown(page, ".order svg").count()).toBe(1);
    expect(await shown(page, "button, input").count()).toBe(0);
    const { x, width } = (await shown(page, ".net").boundingBox())!;
    expect(x >= 0 && x + width <= 1440).toBe(true);
  }
});

const ODD_NAMES = [
  "</script><script>alert(1)",
  '"><img src=x onerror=a()>',
  "<!-- &lt; &amp; '$&' -->",
  String.raw`a\b \N \n \"`,
  '"]; x -> {y} [label=<z>',
  "📦 שלום مرحبا 出荷",
];

browserTest("odd names appear as typed, also once redrawn, and run nothing", async () => {
  const plain = netOf(
    { p0: 1 },
    ...ODD_NAMES.map((_, index) => `t${index}: p${index} -> p${index + 1}`),
    "stuck: p6 never -> end",
  );
  const named = <Node extends Net["transitions"][number]>(one: Node, index: number): Node => ({
    ...one,
    origin: { id: one.id, name: ODD_NAMES[index] },
  });
  const net = { ...plain, places: plain.places.map(named), transitions: plain.transitions.map(named) };
  const page = await openPage(await reportOf(net, { property: "soundness", keep: ["t0", "t1", "t2", "t3"] }));
  const drawn = async (within: string) =>
    (await shown(page, `${within} text`).allTextContents()).join("").replace(/\s/g, "");
  const expectNames = async (within: string, names: string[]) => {
    expect(await namesOf(page, `${within} [data-key]`)).toEqual(expect.arrayContaining(names));
    for (const name of names) expect(await drawn(within)).toContain(name.replace(/\s/g, ""));
  };
  await expectNames(".net", ODD_NAMES);
  await expectNames(".order", ODD_NAMES.toSpliced(4, 1));
  await shown(page, "[data-stage]").last().click();
  await expect.poll(() => shown(page, ".order .node").count(), { timeout: 20_000 }).toBe(6);
  await expectNames(".order", ODD_NAMES);
  expect(await shown(page, ".stepper output").textContent()).toContain(ODD_NAMES[5]);
  expect(await page.locator("img").count()).toBe(0);
});

browserTest("a loop without exit is drawn as a lasso, and its replay goes round", async () => {
  const page = await openPage(
    await reportOf(netOf({ a: 1 }, "leave: a -> end", "enter: a -> b", "on: b -> c", "back: c -> b")),
  );
  await page.click('[data-move="next"]');
  expect(await page.textContent(".stepper output")).toMatch(/repeats for ever.*: on/);
  await clickThrough(page);
  expect(await page.textContent(".order")).toContain("again");
});

test("a net of 10,000 nodes gets the surroundings of its error", async () => {
  const page = readFileSync(await reportOf(longChoice(2_500)), "utf8");
  expect(page).toMatch(/data-mark="fault"[^>]*><title>join</);
  expect(page).toMatch(/>2,49\d steps</);
  expect(page).toContain("is too large to draw");
  expect(page.length).toBeLessThan(1_500_000);
});

test("a page holds Graphviz only if it has a path to unfold", async () => {
  const page = readFileSync(await reportOf("nets/order-repaired.pnml"), "utf8");
  expect(page).toContain("order-repaired.pnml: sound.");
  expect(page).toContain("<title>Ship</title>");
  expect(page.length).toBeLessThan(150_000);
});
