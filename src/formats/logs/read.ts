import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { Case } from "../../core/trace.js";
import { withPlainLineEnds } from "../pieces.js";
import type { LogReader } from "./collector.js";
import { jsonLinesReader } from "./json-lines.js";
import type { LogFormat, LogOptions } from "./options.js";

const READERS: Record<LogFormat, (options: LogOptions) => Promise<LogReader>> = {
  jsonl: async (options) => jsonLinesReader(options),
  csv: async (options) => (await import("./csv.js")).csvReader(options),
  xes: async (options) => (await import("./xes.js")).xesReader(options),
  otlp: async (options) => (await import("./otlp.js")).otlpReader(options),
};

/** Characters that are looked at to tell the format. */
const HEAD = 4096;
const OTLP_START = /^[\s[]*\{\s*"(resource_?(spans|logs|metrics)"|batches"\s*:\s*\[\s*\{)|"resource_?spans"\s*:\s*\[/im;

function formatOf(name: string, head: string): LogFormat {
  if (head.slice(0, 100).includes("\0")) {
    throw new InputError("This is not a text file. Unpack an archive; save a workbook as CSV, and text as UTF-8.");
  }
  if (/\.[ct]sv(\.gz)?$/i.test(name)) return "csv";
  if (/^\s*</.test(head) || /\.xes(\.gz)?$/i.test(name)) return "xes";
  if (OTLP_START.test(head)) return "otlp";
  return /^\s*[{[]/.test(head) || /json(l?)(\.gz)?$/i.test(name) ? "jsonl" : "csv";
}

/** The cases of the log whose text comes in `pieces`. Its name and its beginning tell the format. */
export async function* readCases(
  name: string,
  pieces: AsyncIterable<string> | Iterable<string>,
  options: LogOptions,
  budget: Budget,
): AsyncGenerator<Case> {
  const start = (head: string): Promise<LogReader> => {
    return READERS[options.logFormat ?? formatOf(name, head.slice(0, HEAD))](options);
  };
  let reader: LogReader | undefined;
  let held = "";
  for await (const piece of pieces) {
    const text = held + piece;
    // A "\r" at the end waits for the "\n" that may follow it.
    const ready = !reader && text.length < HEAD ? 0 : text.length - (text.endsWith("\r") ? 1 : 0);
    held = text.slice(ready);
    if (ready === 0) continue;
    reader ??= await start(text);
    reader.write(withPlainLineEnds(text.slice(0, ready)));
    budget.afford(reader.log.bytes);
    if (budget.check()) await budget.breathe();
  }
  reader ??= await start(held);
  reader.write(withPlainLineEnds(held));
  reader.end();
  for (const found of reader.log.cases(budget)) {
    if (budget.check()) await budget.breathe();
    yield found;
  }
}
