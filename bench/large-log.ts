/* Writes large logs for benchmarks. As a script: tsx bench/large-log.ts <file> [cases] */
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { createGzip } from "node:zlib";
import { unique } from "../src/core/arrays.js";

type Scalar = string | number | boolean;

export interface SampleEvent {
  readonly activity: string;
  readonly attributes: Readonly<Record<string, Scalar>>;
  /** Only JSON Lines has values by position. */
  readonly in?: readonly Scalar[];
  readonly out?: readonly Scalar[];
  readonly failed?: boolean;
}

export interface SampleCase {
  readonly id: string;
  readonly events: readonly SampleEvent[];
}

interface Entry {
  readonly of: SampleCase;
  readonly caseNumber: number;
  readonly position: number;
  readonly event: SampleEvent;
  readonly time: Date;
}

/** Cases that run at the same time. */
const INTERLEAVED = 1000;
const SPANS_A_LINE = 100;
const START = Date.UTC(2024, 0, 1);
const STEPS = ["Receive", "Check", "Price", "Reserve", "Charge", "Pick", "Pack", "Label", "Ship", "Confirm"];

/** Orders of ten events with four attributes each. One in twenty fails at its last step. */
export function* orderCases(count: number): Generator<SampleCase> {
  for (let order = 0; order < count; order++) {
    const events = STEPS.map((activity, step) => ({
      activity,
      attributes: {
        order: `order-${order}`,
        result: `${activity.toLowerCase()}-${(order * 7919 + step).toString(36)}`,
        amount: ((order * 37 + step) % 2000) / 4,
        resource: `worker-${(order + step) % 40}`,
      },
      failed: order % 20 === 0 && step === STEPS.length - 1,
    }));
    yield { id: `case-${order}`, events };
  }
}

/** The `.proc` text that `orderCases` follow. */
export function ordersProcess(): string {
  const calls = STEPS.map((step, index) => `result = ${step}(order${index === 0 ? "" : ", result"})`);
  return `process Orders(order) {\n${calls.join("\n")}\n}\n`;
}

/**
 * The name gives the format: `.jsonl`, `.csv`, `.xes`, `.otlp.json` (one document on one line) or `.otlp.jsonl`, each
 * also with `.gz`. A CSV file has the columns that the first thousand cases use.
 */
export async function writeLog(path: string, cases: Iterable<SampleCase>): Promise<void> {
  const text = joined(textOf(path.replace(/\.gz$/, ""), cases));
  if (path.endsWith(".gz")) await pipeline(text, createGzip(), createWriteStream(path));
  else await pipeline(text, createWriteStream(path));
}

function textOf(path: string, cases: Iterable<SampleCase>): Iterable<string> {
  if (path.endsWith(".xes")) return xes(entries(cases, 1));
  const batches = entries(cases, INTERLEAVED);
  if (path.endsWith(".csv")) return csv(batches);
  if (path.endsWith(".otlp.json")) return otlp(batches, Infinity);
  return path.endsWith(".otlp.jsonl") ? otlp(batches, SPANS_A_LINE) : jsonLines(batches);
}

function* joined(parts: Iterable<string>): Generator<string> {
  let text = "";
  for (const part of parts) {
    if ((text += part).length < 2 ** 16) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** The events of `together` cases at a time: all their first events, then all their second ones, and so on. */
function* entries(cases: Iterable<SampleCase>, together: number): Generator<Entry[]> {
  let batch: Entry[] = [];
  let count = 0;
  const inTurns = (): Entry[] => batch.sort((a, b) => a.position - b.position);
  for (const of of cases) {
    const caseNumber = ++count;
    of.events.forEach((event, position) => {
      batch.push({ of, caseNumber, position, event, time: new Date(START + caseNumber * 10 + position * 60_000) });
    });
    if (count % together !== 0) continue;
    yield inTurns();
    batch = [];
  }
  if (batch.length > 0) yield inTurns();
}

function* jsonLines(batches: Iterable<Entry[]>): Generator<string> {
  for (const batch of batches) {
    for (const { of, event, time } of batch) {
      const { activity, attributes, failed } = event;
      const status = failed ? "error" : undefined;
      yield `${JSON.stringify({ case: of.id, activity, time, in: event.in, out: event.out, status, ...attributes })}\n`;
    }
  }
}

function* csv(batches: Iterable<Entry[]>): Generator<string> {
  const cell = (value: Scalar = ""): string => {
    return /[",\n]/.test(String(value)) ? `"${String(value).replaceAll('"', '""')}"` : String(value);
  };
  let names: string[] | undefined;
  for (const batch of batches) {
    if (!names) {
      names = unique(batch.flatMap(({ event }) => Object.keys(event.attributes)));
      yield `${["case", "activity", "timestamp", "status", ...names].map(cell).join(",")}\n`;
    }
    for (const { of, event, time } of batch) {
      const values = names.map((name) => event.attributes[name]);
      yield `${[of.id, event.activity, time.toISOString(), event.failed ? "error" : "", ...values].map(cell).join(",")}\n`;
    }
  }
}

function* xes(traces: Iterable<Entry[]>): Generator<string> {
  const attribute = (key: string, value: Scalar, type = typeof value === "number" ? "float" : typeof value): string => {
    const text = String(value).replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    return `<${type} key="${key}" value="${text}"/>\n`;
  };
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<log xes.version="2.0">\n';
  for (const trace of traces) {
    yield `<trace>\n${attribute("concept:name", trace[0].of.id)}`;
    for (const { event, time } of trace) {
      const values = Object.entries({ ...event.attributes, ...(event.failed && { status: "error" }) });
      yield `<event>\n${attribute("concept:name", event.activity)}`;
      yield `<date key="time:timestamp" value="${time.toISOString()}"/>\n`;
      yield `${values.map(([key, value]) => attribute(key, value)).join("")}</event>\n`;
    }
    yield "</trace>\n";
  }
  yield "</log>\n";
}

function* otlp(batches: Iterable<Entry[]>, spansALine: number): Generator<string> {
  const pair = ([key, value]: [string, Scalar]): object => {
    const type = typeof value === "string" ? "string" : typeof value === "number" ? "double" : "bool";
    return { key, value: { [`${type}Value`]: value } };
  };
  const resource = JSON.stringify({ attributes: [pair(["service.name", "shop"])] });
  const [opening, closing] = [`{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"spans":[`, "]}]}]}\n"];
  let count = 0;
  for (const batch of batches) {
    for (const { caseNumber, event, time } of batch) {
      yield count === 0 ? opening : count % spansALine === 0 ? closing + opening : ",";
      yield JSON.stringify({
        traceId: caseNumber.toString(16).padStart(32, "0"),
        spanId: (++count).toString(16).padStart(16, "0"),
        name: event.activity,
        kind: 1,
        startTimeUnixNano: `${time.getTime()}000000`,
        endTimeUnixNano: `${time.getTime() + 5}000000`,
        attributes: Object.entries(event.attributes).map(pair),
        status: event.failed ? { code: 2 } : {},
      });
    }
  }
  if (count > 0) yield closing;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  await writeLog(process.argv[2], orderCases(Number(process.argv[3] ?? 100_000)));
}
