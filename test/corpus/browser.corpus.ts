import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { recordingFiles, type FileRecord } from "../../src/formats/files.js";
import { check, findModels } from "../../src/index.js";
import { DISK } from "../../src/tasks/disk.js";
import { timeless } from "../support/background.js";
import { browserTest } from "../support/browser.js";
import { launchChromium } from "../support/chromium.js";
import { corpusPath } from "../support/corpus.js";
import { pageWithWhynet } from "../support/in-browser.js";

declare const whynet: typeof import("../../src/browser.js");

/** Every so many models of each folder. */
const STRIDES = { bpmn: 1, field: 1, "pnml-dialects": 2, workflow: 25, "bpel/betsy": 12 };
/** In a larger search, the clock may decide which method answers. */
const MOST_STATES = 2000;
const SECONDS = 3;

browserTest("Chromium gives the results that Node gives", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await pageWithWhynet(browser);
  const paths = Object.entries(STRIDES).flatMap(([folder, stride]) =>
    findModels([corpusPath(folder)]).filter((_, index) => index % stride === 0),
  );
  let compared = 0;
  for (const name of paths) {
    const [content, record] = [readFileSync(name), { contents: [], folders: [] } as FileRecord];
    const inNode: any = await check({ name, content }, { timeout: SECONDS, files: recordingFiles(DISK, record) });
    if (inNode.stats?.seconds >= SECONDS || inNode.stats?.states > MOST_STATES) continue;
    const imports = record.contents.flatMap(([path, read]) => ("text" in read ? [[path, read.text]] : []));
    const inBrowser: any = await page.evaluate(
      (given) =>
        whynet.check(
          { name: given.name, content: Uint8Array.from(atob(given.content), (byte) => byte.charCodeAt(0)) },
          { files: whynet.filesInMemory(Object.fromEntries(given.imports)) },
        ),
      { name, content: content.toString("base64"), imports },
    );
    if (inBrowser.notes?.some((note: string) => note.includes("Z3"))) continue;
    expect.soft(timeless(inBrowser), name).toEqual(timeless(inNode));
    compared++;
  }
  console.log(`Compared ${compared} of ${paths.length} models.`);
  expect(compared).toBeGreaterThan(0.9 * paths.length);
});
