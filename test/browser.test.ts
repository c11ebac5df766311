import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { check, explain, filesInMemory } from "../src/index.js";
import { timeless } from "./support/background.js";
import { findChromium, launchChromium } from "./support/chromium.js";
import { bundled, pageWithWhynet } from "./support/in-browser.js";

declare const whynet: typeof import("../src/browser.js");

const sample = (name: string) => ({ name, content: readFileSync(`nets/${name}`, "utf8") });

/** Forty switches, and a question that no search of all their markings ends on. */
const SWITCHES = Array.from({ length: 40 }, (_, index) => index);
const ENDLESS = {
  model: {
    name: "switches.lola",
    content: `PLACE ${SWITCHES.map((i) => `a${i}, b${i}`)}; MARKING ${SWITCHES.map((i) => `a${i}`)};
      ${SWITCHES.map((i) => `TRANSITION on${i} CONSUME a${i}; PRODUCE b${i}; TRANSITION off${i} CONSUME b${i}; PRODUCE a${i};`).join("\n")}`,
  },
  options: { property: "reversible", reduce: false } as const,
};

test("the bundle imports nothing, and the package's main entry leads a bundler to it", async () => {
  const code = readFileSync("dist/browser/index.js", "utf8");
  expect(code).not.toMatch(/^import\b|\bimport\(|[^_.\w]require\(["']/m);
  const [main, named] = await Promise.all(
    ["whynet", "whynet/browser"].map((entry) => bundled(`import { check } from "${entry}"; window.check = check;`)),
  );
  expect(main === named).toBe(true);
});

describe.skipIf(findChromium() === undefined)("in Chromium", () => {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => void (page = await pageWithWhynet((browser = await launchChromium()))), 60_000);
  afterAll(() => browser.close());

  test.each([
    ["order.pnml", { full: true }, "violated"],
    ["claim.pnml", {}, "violated"],
    ["philosophers.pnml", {}, "violated"],
    ["mutex.lola", { property: "live" }, "holds"],
    ["order.pnml", { formula: "A G F paid = 1" }, "violated"],
    ["trip.bpmn", {}, "violated"],
    ["quote.bpmn", {}, undefined],
    ["sample-test.proc", {}, "holds"],
    ["trip.bpel", {}, "violated"],
    ["credit.pnml", { ignoreData: true }, "holds"],
  ] as const)("%s with %j gives what Node gives", async (name, options, verdict) => {
    const given = { model: sample(name), options, imports: { "trip.wsdl": sample("trip.wsdl").content } };
    const result = await page.evaluate(
      (each) => whynet.check(each.model, { ...each.options, files: whynet.filesInMemory(each.imports) }),
      given,
    );
    expect(result).toMatchObject({ verdict: verdict ?? expect.any(String) });
    expect(timeless(result)).toEqual(
      timeless(await check(given.model, { ...options, files: filesInMemory(given.imports) })),
    );
  });

  test("explain gives what Node gives", async () => {
    const [model, path] = [sample("order.pnml"), sample("order.path")];
    const result = await page.evaluate((both) => whynet.explain(both[0], both[1]), [model, path]);
    expect(result).toMatchObject({ findings: [{ kind: "deadlock" }] });
    expect(timeless(result)).toEqual(timeless(await explain(model, path)));
  });

  test.each([
    ["latin1", "ISO-8859-1", ""],
    ["utf16le", "UTF-16", "\uFEFF"],
  ] as const)("bytes in %s are decoded", async (encoding, declared, mark) => {
    const text = sample("order.pnml").content.replace(/UTF-8/i, declared).replace(">Ship<", ">Expédier<");
    const result = await page.evaluate(
      (bytes) => whynet.check({ name: "order.pnml", content: new Uint8Array(bytes) }),
      [...Buffer.from(mark + text, encoding)],
    );
    expect(result).toMatchObject({ locations: { ship: { name: "Expédier" } } });
  });

  test("a net with guards is unknown, and the note says why", async () => {
    expect(await page.evaluate((model) => whynet.check(model), sample("credit.pnml"))).toMatchObject({
      verdict: "unknown",
      findings: [],
      notes: expect.arrayContaining([expect.stringContaining("Z3")]),
    });
  });

  test("what needs a disk is bad input", async () => {
    const results = await page.evaluate(
      ([model, process]) =>
        Promise.all([
          whynet.check("order.pnml" as never),
          whynet.check(model, { report: "page.html" } as never),
          whynet.check(model, { fix: "fixed.bpmn" } as never),
          whynet.check(process),
        ]),
      [sample("trip.bpmn"), sample("trip.bpel")],
    );
    expect(results.map((result: any) => result.error.message)).toEqual([
      expect.stringContaining("{ name, content }"),
      'A browser cannot write "page.html".',
      'A browser cannot write "fixed.bpmn".',
      expect.stringContaining('Cannot import "trip.wsdl"'),
    ]);
  });

  test("the page's timers run during a search, and one of them can abort it", async () => {
    const result = await page.evaluate(({ model, options }) => {
      const controller = new AbortController();
      let ticks = 0;
      const timer = setInterval(() => ++ticks === 8 && controller.abort(), 1);
      return whynet.check(model, { ...options, signal: controller.signal }).finally(() => clearInterval(timer));
    }, ENDLESS);
    expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "signal" });
  });

  test.each([
    [{ timeout: 0.2 }, "time"],
    [{ memory: 2 }, "memory"],
  ])("the limit %j holds", async (limit, stoppedBy) => {
    const given = { model: ENDLESS.model, options: { ...ENDLESS.options, ...limit } };
    expect(await page.evaluate(({ model, options }) => whynet.check(model, options), given)).toMatchObject({
      stoppedBy,
    });
  });

  test("it runs in a Web Worker, and a repair makes the model sound", async () => {
    const code = await bundled(`import { check, repairBpmn } from "whynet/browser";
      onmessage = async ({ data }) => {
        const before = await check(data);
        const after = await check({ ...data, content: await repairBpmn(data.content, before.findings[0].repairs[0]) });
        postMessage([before.verdict, after.verdict]);
      };`);
    const verdicts = await page.evaluate(
      (given) =>
        new Promise((resolve, reject) => {
          const worker = new Worker(URL.createObjectURL(new Blob([given.code])));
          Object.assign(worker, { onmessage: ({ data }: MessageEvent) => resolve(data), onerror: reject });
          worker.postMessage(given.model);
        }),
      { code, model: sample("trip.bpmn") },
    );
    expect(verdicts).toEqual(["violated", "holds"]);
  });
});
