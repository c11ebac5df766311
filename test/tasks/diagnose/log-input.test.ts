import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { orderCases, writeLog } from "../../../bench/large-log.js";
import { Budget } from "../../../src/core/budget.js";
import { casesOf } from "../../support/logs.js";

const folder = mkdtempSync(join(tmpdir(), "whynet-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.each(["jsonl", "csv", "csv.gz", "xes", "xes.gz", "otlp.json", "otlp.jsonl.gz"])(
  "a streamed log in %s gives back what was written",
  async (extension) => {
    const written = [...orderCases(200)];
    const path = join(folder, `orders.${extension}`);
    await writeLog(path, written);
    const events = (await casesOf(path)).map((found) => {
      return found.events.map(({ activity, attributes, failed }) => {
        const own = [...attributes].filter(([name]) => name !== "status" && name !== "service.name");
        return { activity, attributes: Object.fromEntries(own), failed };
      });
    });
    expect(events).toEqual(written.map((found) => found.events));
  },
);

const line = '{"activity": "A"}\n';

test.each([
  ["bomb.jsonl.gz", () => gzipSync(Buffer.alloc(12e6, " ")), "unpacks to more than the limit"],
  ["cut.jsonl.gz", () => gzipSync(line.repeat(100)).subarray(0, 30), "The gzip file is damaged"],
  ["endless.csv", () => "x".repeat(17e6), "The line is longer than the limit"],
  ["deep.json", () => `{"resourceSpans":${"[".repeat(1e5)}`, "nested deeper than the limit"],
  ["deep.xes", () => `<log>${"<list>".repeat(1e5)}`, "nested more than"],
  ["junk.csv", () => `case,activity\n${",A\n".repeat(100_001)}`, "lines cannot be read"],
  ["empty.jsonl", () => "", "The log has no events"],
  ["book.xlsx", () => "PK\x03\x04\0\0", "save a workbook as CSV"],
])("%s is refused", async (name, content, message) => {
  await expect(casesOf({ name, content: content() })).rejects.toThrow(message);
});

test("a file that cannot be read is bad input", async () => {
  await expect(casesOf(join(folder, "none.csv"))).rejects.toThrow(/Cannot read ".*none.csv": no such file/);
  await expect(casesOf(folder)).rejects.toThrow("it is a folder");
});

test("the budget holds while reading", async () => {
  const source = { name: "long.jsonl", content: line.repeat(50_000) };
  await expect(casesOf(source, {}, new Budget({ memory: 1 }))).rejects.toMatchObject({ stoppedBy: "memory" });
  const cancelled = new Budget({ signal: AbortSignal.abort() });
  await expect(casesOf(source, {}, cancelled)).rejects.toMatchObject({ stoppedBy: "signal" });
});
