import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { bpmnOf, sketch } from "../test/support/bpmn-sketch.js";
import { launchChromium } from "../test/support/chromium.js";
import { bundled } from "../test/support/in-browser.js";
import { replaceShape, serveModeler, shape, verdictOn } from "../test/support/modeler.js";
import { figure, median, printTable, scratch } from "./harness.js";

const BLOCKS = [2, 25, 250];
const EDITS = 5;

/** The size of the browser entry, and the wall time from an edit in the example to its verdict. */
export default async function browserBenchmark(): Promise<void> {
  const code = await bundled('import { check } from "whynet/browser"; globalThis.check = check;', true);
  console.log(
    `Minified: ${Math.round(code.length / 1000)} kB; with gzip: ${Math.round(gzipSync(code).length / 1000)} kB`,
  );
  const [{ address, stop }, browser] = await Promise.all([serveModeler(), launchChromium()]);
  try {
    const rows: (string | number)[][] = [["Nodes", "To sound (ms)", "To explained and repaired (ms)"]];
    const page = await browser.newPage();
    for (const blocks of BLOCKS) {
      const file = join(scratch, "blocks.bpmn");
      writeFileSync(file, diagram(blocks));
      await page.goto(address);
      await verdictOn(page);
      await page.setInputFiles("#open", file);
      await shape(page, "fork0").waitFor();
      await replaceShape(page, "fork0", "exclusive-gateway");
      await verdictOn(page);
      const [toSound, toUnsound]: number[][] = [[], []];
      for (let edit = 0; edit < EDITS; edit++) {
        toSound.push(await timeToVerdict(page, "Control+z", "Sound"));
        toUnsound.push(await timeToVerdict(page, "Control+y", "Not sound"));
      }
      rows.push([4 * blocks + 2, figure(median(toSound), 0), figure(median(toUnsound), 0)]);
    }
    printTable(rows);
  } finally {
    await browser.close().finally(stop);
  }
}

/** Milliseconds from the key to the verdict on the page. */
async function timeToVerdict(page: Page, keys: string, expected: string): Promise<number> {
  const clock = await page.evaluateHandle(`({ time: new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", () => (pressed = performance.now()), true);
    const verdict = document.querySelector("#verdict");
    new MutationObserver(() => resolve(performance.now() - pressed)).observe(verdict, { childList: true });
  }) })`);
  await page.keyboard.press(keys);
  const time = await clock.evaluate((each) => (each as { time: Promise<number> }).time);
  if ((await verdictOn(page)) !== expected) throw new Error(`The verdict is not "${expected}".`);
  return time;
}

/** A row of blocks of two tasks each, parallel and alternative in turn. */
function diagram(blocks: number): string {
  const parts = Array.from({ length: blocks }, (_, i) => {
    const kind = i % 2 === 0 ? "and" : "xor";
    return `${i === 0 ? "s" : `join${i - 1}`}>fork${i}:${kind}>a${i} fork${i}>b${i} a${i}>join${i}:${kind} b${i}>join${i}`;
  });
  const text = `s:start ${parts.join(" ")} join${blocks - 1}>e:end`;
  const [{ nodes, flows }] = sketch(text).pools;
  const places = new Map(
    nodes.map(({ id }, index) => [id, `x="${150 + 120 * index}" y="${id.startsWith("b") ? 300 : 150}"`]),
  );
  const drawing = [
    ...nodes.map(
      ({ id }) =>
        `<BPMNShape id="${id}_di" bpmnElement="${id}"><dc:Bounds ${places.get(id)} width="50" height="50"/></BPMNShape>`,
    ),
    ...flows.map(
      ({ id, from, to }) =>
        `<BPMNEdge id="${id}_di" bpmnElement="${id}"><di:waypoint ${places.get(from)}/><di:waypoint ${places.get(to)}/></BPMNEdge>`,
    ),
  ];
  const spec = "http://www.omg.org/spec";
  const spaces = `xmlns="${spec}/BPMN/20100524/DI" xmlns:dc="${spec}/DD/20100524/DC" xmlns:di="${spec}/DD/20100524/DI"`;
  const plane = `<BPMNDiagram ${spaces}><BPMNPlane bpmnElement="p0">${drawing.join("\n")}</BPMNPlane></BPMNDiagram>`;
  return bpmnOf(text).replace("</definitions>", `${plane}$&`);
}
