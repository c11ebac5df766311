import { InputError } from "../../core/errors.js";
import { isRecord } from "../../core/records.js";
import type { Value } from "../../core/trace.js";
import { Collector, label, type LogReader } from "./collector.js";
import { JsonCutter, type JsonVisitor } from "./json-cutter.js";
import { canonical, integer, parseJson, type JsonObject } from "./json.js";
import { shown } from "./lines.js";
import type { LoggedEvent } from "./logged-event.js";
import type { LogOptions } from "./options.js";
import { bySections } from "./sections.js";
import { unixNanos } from "./times.js";

/** A line that begins a document. The section begins with the line end before it. */
const DOCUMENT_START = /\n\{ ?"resource(?:_s|S)pans"/;
const TRACE_ID = /"trace(?:Id|_id)"\s*:\s*"([^"\\]{1,64})"/g;
/** What a resource holds for. One file may have logs and metrics among its spans. */
const GROUP = /^(resource_?(spans|logs|metrics|profiles)|batches)$/i;
/** Spans that wait for the resource of their group, which JSON allows to come after them. */
const MOST_WAITING = 100_000;
const SERVICE = "service.name";
const STATUS_OK: readonly unknown[] = [1, "1", "STATUS_CODE_OK"];
const STATUS_ERROR: readonly unknown[] = [2, "2", "STATUS_CODE_ERROR"];

/** Reads OpenTelemetry's OTLP JSON, as one document or one a line. A trace is a case, and a span an event. */
export function otlpReader(options: LogOptions): LogReader {
  const reader = new SpanReader(options);
  const sink = bySections(DOCUMENT_START, (line) => new JsonCutter(reader, line));
  return {
    log: reader.log,
    write: sink.write,
    end() {
      sink.end();
      reader.finish();
    },
  };
}

class SpanReader implements JsonVisitor {
  readonly log: Collector;
  /** The attributes that the user's options name. They are also sought in the resource. */
  private readonly chosen: readonly (string | undefined)[];
  private resource?: Map<string, Value>;
  private waiting: { readonly text: string; readonly line: number }[] = [];
  private lost?: { readonly error: InputError; tail: string };

  constructor(private readonly options: LogOptions) {
    this.log = new Collector(options, { repeatedId: "duplicate" });
    this.chosen = [options.caseColumn, options.activityColumn, options.timeColumn, options.statusColumn];
  }

  wants(key: string): boolean {
    return key === "spans" || key === "resource";
  }

  take(key: string, text: string, line: number): void {
    if (key === "spans") this.waiting.push({ text, line });
    else {
      try {
        this.resource = new Map(entries((parseJson(text) as JsonObject).attributes));
      } catch (error) {
        this.log.spoil(undefined, error, line);
      }
    }
    if (this.resource || this.waiting.length > MOST_WAITING) this.flush();
  }

  leave(key: string): void {
    if (!GROUP.test(key)) return;
    this.flush();
    this.resource = undefined;
  }

  lose(text: string, error: InputError): void {
    this.leave("resourceSpans");
    this.spoilTracesIn(text, error);
  }

  private spoilTracesIn(text: string, error: InputError): void {
    const isNew = this.lost?.error !== error;
    const searched = isNew ? text : this.lost!.tail + text;
    this.lost = { error, tail: searched.slice(-100) };
    const traces = [...searched.matchAll(TRACE_ID)].map(([, id]) => hexId(id)!);
    const line = error.site.line!;
    if (this.options.caseColumn !== undefined || traces.length === 0) {
      if (isNew) this.log.spoil(undefined, error, line);
    } else for (const id of traces) this.log.spoil(this.log.named(id, line), error, line);
  }

  finish(): void {
    this.flush();
    this.log.roles.checkOptionsFound("attribute");
  }

  private flush(): void {
    for (const { text, line } of this.waiting) {
      let span: JsonObject;
      let attributes: [string, Value][];
      try {
        span = parseJson(text) as JsonObject;
        attributes = entries(span.attributes);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        // The first id is the span's own; those that follow are of its links.
        const [own] = text.matchAll(TRACE_ID);
        this.spoilTracesIn(own?.[0] ?? "", new InputError(error.message, { line }));
        continue;
      }
      this.readSpan(span, attributes, line);
    }
    this.waiting = [];
  }

  private readSpan(span: JsonObject, attributes: [string, Value][], line: number): void {
    const { log, options } = this;
    for (const name of [SERVICE, ...this.chosen]) {
      const value = name === undefined ? undefined : this.resource?.get(name);
      if (value !== undefined && !attributes.some(([key]) => key === name)) attributes.push([name!, value]);
    }
    const names = attributes.map(([name]) => name);
    const row: (Value | undefined)[] = attributes.map(([, value]) => value);
    const found = log.roles.columns(names);
    const columns = {
      ...found,
      case: options.caseColumn === undefined ? -1 : found.case,
      activity: options.activityColumn === undefined || found.activity < 0 ? row.push(span.name) - 1 : found.activity,
      time: options.timeColumn === undefined ? -1 : found.time,
      lifecycle: -1,
      id: -1,
    };
    const id = options.caseColumn === undefined ? hexId(span.traceId ?? span.trace_id) : label(row[columns.case]);
    if (id === undefined) {
      // A span without the chosen attribute, such as one that a library adds, belongs to no case.
      if (options.caseColumn === undefined) log.spoil(undefined, new InputError('The span has no "traceId".'), line);
      return;
    }
    log.add(log.named(id, line), line, () => this.withSpanFields(log.eventOf(columns, names, row, line), span));
  }

  private withSpanFields(event: LoggedEvent, span: JsonObject): LoggedEvent {
    event.id = hexId(span.spanId ?? span.span_id);
    event.parent = hexId(span.parentSpanId ?? span.parent_span_id);
    const start = span.startTimeUnixNano ?? span.start_time_unix_nano;
    if (start !== undefined && start !== null) {
      const nanos = digitsOf(label(start) ?? "");
      if (!/^\d{1,20}$/.test(nanos)) {
        throw new InputError(`"startTimeUnixNano" must be a whole number of nanoseconds, not ${shown(start)}.`);
      }
      // Protobuf makes no difference between 0 and a field that is absent.
      if (nanos !== "0") event.time ??= unixNanos(nanos);
    }
    const code = isRecord<Value>(span.status) ? span.status.code : undefined;
    if (this.options.statusColumn === undefined) {
      event.failed = STATUS_ERROR.includes(code) || (event.failed && !STATUS_OK.includes(code));
    }
    return event;
  }
}

/** Hexadecimal ids come in either case; some exporters write base64, where case matters. Zeros mean no id. */
function hexId(id: Value | undefined): string | undefined {
  if (typeof id !== "string" || /^0*$/.test(id)) return undefined;
  return /^[\da-f]+$/i.test(id) ? id.toLowerCase() : id;
}

/** Protobuf's JSON lets a whole number have an exponent. */
function digitsOf(text: string): string {
  const [, whole, fraction = "", exponent] = /^(-?\d+)(?:\.(\d+))?e\+?(\d\d?)$/i.exec(text) ?? [];
  return fraction.length <= Number(exponent) ? whole + fraction.padEnd(Number(exponent), "0") : text;
}

function entries(keyValues: Value | undefined): [string, Value][] {
  const found: [string, Value][] = [];
  for (const pair of list(keyValues)) {
    // An empty key is left out of the JSON, like every default.
    const key = isRecord<Value>(pair) ? (pair.key ?? "") : undefined;
    if (typeof key !== "string")
      throw new InputError(`An attribute must have a "key" and a "value", unlike ${shown(pair)}.`);
    if (key !== "") found.push([key, canonical(anyValue((pair as JsonObject).value))]);
  }
  return found;
}

function list(value: Value | undefined): readonly Value[] {
  if (Array.isArray(value)) return value;
  if (value === undefined || value === null) return [];
  throw new InputError(`A list is expected in place of ${shown(value)}.`);
}

/** What an `AnyValue` holds. The cutter has bounded how deep it goes. */
function anyValue(any: Value | undefined): Value {
  if (!isRecord<Value>(any)) return any ?? null;
  const plain = any.stringValue ?? any.boolValue ?? any.string_value ?? any.bool_value;
  if (plain !== undefined) return plain;
  const int = any.intValue ?? any.int_value;
  if (int !== undefined) return typeof int === "string" ? integer(digitsOf(int)) : int;
  const double = any.doubleValue ?? any.double_value;
  if (double !== undefined) return typeof double === "string" && Number.isFinite(+double) ? +double : double;
  const array = any.arrayValue ?? any.array_value;
  if (isRecord<Value>(array)) return list(array.values).map(anyValue);
  const map = any.kvlistValue ?? any.kvlist_value;
  return isRecord<Value>(map) ? Object.fromEntries(entries(map.values)) : (any.bytesValue ?? any.bytes_value ?? null);
}
