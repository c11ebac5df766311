import { InputError } from "../../core/errors.js";
import { isRecord } from "../../core/records.js";
import type { Value } from "../../core/trace.js";
import { Collector, label, type LogReader, type OpenCase } from "./collector.js";
import { canonical, parseJson, type JsonObject } from "./json.js";
import { byLines, shown } from "./lines.js";
import type { LoggedEvent } from "./logged-event.js";
import type { LogOptions } from "./options.js";

/** A key with a whole string or number, as it can still be found in a broken line. */
const PAIR = /"([^"\\]{1,100})"\s*:\s*(?:"([^"\\]{1,500})"|(\d+)\s*[,}])/g;
/** Broken lines before any line has named a case, past which the file is not taken for JSON Lines. */
const MOST_BROKEN_AT_START = 1000;

/** Reads whynet's own trace format: one event a line, `{"case"?, "id", "activity", "in", "out"}`. */
export function jsonLinesReader(options: LogOptions): LogReader {
  const log = new Collector(options, { repeatedId: "error" });
  let namesCases = false;
  /** The events that name no case, and the broken lines met while no line has named one. */
  let unnamed: OpenCase | undefined;
  const broken: { readonly error: unknown; readonly line: number }[] = [];

  function readLine(text: string, line: number): void {
    let record: JsonObject;
    try {
      if (text === "[" || (line === 1 && text === "{")) {
        throw new InputError("This is not JSON Lines. Write each event as one object on a line, with no list around.");
      }
      const value = parseJson(text);
      if (!isRecord<Value>(value))
        throw new InputError('A line must be one event, such as {"activity": "Pay", "in": [5]}.');
      record = value;
    } catch (error) {
      return readBroken(text, line, error);
    }
    const { in: inputs, out: outputs, attributes } = record;
    const names = Object.keys(record);
    const row = Object.values(record);
    if (isRecord<Value>(attributes)) {
      row[names.indexOf("attributes")] = undefined;
      for (const name of Object.keys(attributes)) row[names.push(name) - 1] = attributes[name];
    }
    const columns = log.roles.columns(names);
    const id = label(row[columns.case]);
    namesCases ||= id !== undefined;
    log.add(id === undefined ? (unnamed ??= log.open(undefined, line)) : log.named(id, line), line, () => {
      const values = row.map((value, at) => {
        return value === undefined || names[at] === "in" || names[at] === "out" ? undefined : canonical(value);
      });
      const event = log.eventOf(columns, names, values, line);
      event.in = positional(event, "in", inputs);
      event.out = positional(event, "out", outputs);
      return event;
    });
  }

  function readBroken(text: string, line: number, error: unknown): void {
    const pairs = [...text.slice(0, 100_000).matchAll(PAIR)];
    const pair = pairs[log.roles.columns(pairs.map(([, key]) => key)).case];
    const id = label(pair?.[2] ?? pair?.[3]);
    namesCases ||= id !== undefined;
    if (namesCases) log.spoil(id === undefined ? undefined : log.named(id, line), error, line);
    else if (broken.push({ error, line }) > MOST_BROKEN_AT_START) {
      throw new InputError((broken[0].error as Error).message, { line: broken[0].line });
    }
  }

  function finish(): void {
    for (const { error, line } of broken) {
      log.spoil(namesCases ? undefined : (unnamed ??= log.open(undefined, line)), error, line);
    }
    if (namesCases && unnamed) {
      log.spoil(unnamed, new InputError("This line names no case, though others do."), unnamed.line);
    }
    log.roles.checkOptionsFound("key");
  }

  const sink = byLines((lines, first, last) => {
    lines.forEach((text, index) => {
      if (text.trim() !== "") readLine(text.trim(), first + index);
    });
    if (last) finish();
  });
  return { ...sink, log };
}

/** A list gives values by position. An object gives them by name, and so adds to the attributes. */
function positional(event: LoggedEvent, key: string, given: Value | undefined): readonly Value[] | undefined {
  if (given === undefined || given === null) return undefined;
  const values = canonical(given);
  if (Array.isArray(values)) return values;
  if (!isRecord<Value>(values)) throw new InputError(`"${key}" must be a list of values, such as [${shown(values)}].`);
  event.names = [...event.names, ...Object.keys(values)];
  event.values = [...event.values, ...(Object.values(values) as Value[])];
  return undefined;
}
