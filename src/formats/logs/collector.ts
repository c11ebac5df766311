import { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { Case, TraceEvent, Value } from "../../core/trace.js";
import { counted, grouped } from "../../core/wording.js";
import { detached } from "../detached.js";
import { IdTable } from "../id-table.js";
import { EVENTS_PER_CHECK, EventStore } from "./event-store.js";
import { executions } from "./lifecycle.js";
import { MOST_CASES, MOST_EVENTS_IN_CASE, MOST_STRAY_LINES } from "./limits.js";
import { shown, type TextSink } from "./lines.js";
import type { LoggedEvent } from "./logged-event.js";
import type { LogOptions } from "./options.js";
import { inOrder } from "./order.js";
import { Roles, type Columns } from "./roles.js";
import { TimeReader } from "./times.js";

/** Broken lines of no known case that are reported one by one; the rest are counted. */
const STRAYS_LISTED = 100;
const BYTES_PER_CASE = 200;
/** Marks an attribute of the case among those of an event. */
export const CASE_PREFIX = "case:";

/** A case that is still being read. */
export interface OpenCase {
  id?: string;
  readonly line: number;
  /** Lists in the store. The attributes that a format gives apart from events are held as events of their own. */
  events: number;
  attributes: number;
  size: number;
  error?: Case["error"];
}

/** What differs between formats once the events are read. */
export interface Dialect {
  /** What an id that comes twice in a case means: a mistake, an event sent again, or that these are no event ids. */
  readonly repeatedId: "error" | "duplicate" | "no-id";
  /** Gives a stored value its type, which may depend on the whole log. */
  readonly typed?: (value: Value, line: number) => Value;
}

/** Gathers what a reader finds, in any order, and then gives it out case by case. */
export class Collector {
  readonly roles: Roles;
  private readonly times: TimeReader;
  private readonly store = new EventStore();
  private readonly opened: OpenCase[] = [];
  private readonly ids = new IdTable();
  /** By the number of their id. */
  private readonly byId: OpenCase[] = [];
  private strays = 0;
  private lastStray?: OpenCase;

  constructor(
    readonly options: LogOptions,
    private readonly dialect: Dialect,
  ) {
    this.roles = new Roles(options);
    this.times = new TimeReader(options.dateOrder);
  }

  get bytes(): number {
    return this.store.bytes + this.opened.length * BYTES_PER_CASE;
  }

  /** A new case, whatever ids others have. */
  open(id: string | undefined, line: number): OpenCase {
    if (this.opened.length === MOST_CASES) {
      throw new InputError(`The log has more than the limit of ${grouped(MOST_CASES)} cases.`, { line });
    }
    const open = { id, line, events: -1, attributes: -1, size: 0, error: undefined };
    this.opened.push(open);
    return open;
  }

  /** The case with this id, opened if it is new. */
  named(id: string, line: number): OpenCase {
    const number = this.ids.add(id);
    return (this.byId[number] ??= this.open(this.ids.ids[number], line));
  }

  has(id: string): boolean {
    return this.ids.find(id) >= 0;
  }

  /** The event that a row of named values describes. The columns without a role, and the status, are attributes. */
  eventOf(columns: Columns, names: readonly string[], row: readonly (Value | undefined)[], line: number): LoggedEvent {
    const activity = label(row[columns.activity]);
    if (activity === undefined) {
      throw new InputError(
        columns.activity < 0 ? this.roles.missing("activity", names, "attribute") : "The event names no activity.",
      );
    }
    const time = row[columns.time] ?? "";
    const ownNames: string[] = [];
    const values: Value[] = [];
    const event: LoggedEvent = {
      line,
      activity,
      id: label(row[columns.id]),
      time: time === "" ? undefined : this.times.read(time),
      lifecycle: label(row[columns.lifecycle])?.toLowerCase(),
      parent: undefined,
      in: undefined,
      out: undefined,
      failed: this.roles.failed(columns, names, row),
      names: ownNames,
      values,
    };
    for (let at = 0; at < names.length; at++) {
      if (at === columns.case || at === columns.activity || at === columns.time || at === columns.lifecycle) continue;
      const value = row[at];
      if (value === undefined || names[at] === "") continue;
      if (at === columns.id && this.dialect.repeatedId === "error") continue;
      ownNames.push(names[at]);
      values.push(value);
    }
    return event;
  }

  /** Adds the event that `read` returns, if any. If it throws an `InputError`, that spoils the case. */
  add(open: OpenCase, line: number, read: () => LoggedEvent | undefined): void {
    if (++open.size > MOST_EVENTS_IN_CASE) {
      throw new InputError(`A case has more than the limit of ${grouped(MOST_EVENTS_IN_CASE)} events.`, { line });
    }
    if (open.error) return;
    try {
      const event = read();
      if (event) open.events = this.store.append(open.events, event);
    } catch (error) {
      this.spoil(open, error, line);
    }
  }

  describe(open: OpenCase, names: string[], values: Value[]): void {
    if (names.length === 0) return;
    open.attributes = this.store.append(open.attributes, {
      line: open.line,
      activity: "",
      failed: false,
      names,
      values,
    });
  }

  /** Records an `InputError` against its case, or as a case of its own if that is not known. Rethrows other errors. */
  spoil(open: OpenCase | undefined, error: unknown, line: number): void {
    if (!(error instanceof InputError)) throw error;
    if (!open && ++this.strays > STRAYS_LISTED + 1) {
      if (this.strays > MOST_STRAY_LINES) {
        const limit = `More than the limit of ${grouped(MOST_STRAY_LINES)} lines cannot be read, this one among them.`;
        throw new InputError(`${limit} ${error.message}`, { line });
      }
      const message = `From here on, ${counted(this.strays - STRAYS_LISTED, "more line")} of no known case cannot be read.`;
      this.lastStray!.error = { message, line: this.lastStray!.line };
      return;
    }
    open ??= this.lastStray = this.open(undefined, line);
    open.error ??= { message: detached(error.message), ...error.site, line: error.site.line ?? line };
  }

  /** The cases, in the order of their first lines. */
  *cases(budget = new Budget()): Generator<Case> {
    if (this.opened.length === 0) throw new InputError("The log has no events.", { line: 1 });
    for (const open of this.opened.sort((a, b) => a.line - b.line)) {
      const attributes = new Map<string, Value>();
      let events: TraceEvent[] = [];
      try {
        if (!open.error) events = this.assemble(open, attributes, budget);
      } catch (error) {
        this.spoil(open, error, open.line);
      }
      yield { id: open.id, line: open.line, attributes, events, ...(open.error && { error: open.error }) };
    }
  }

  private assemble(open: OpenCase, caseAttributes: Map<string, Value>, budget: Budget): TraceEvent[] {
    for (const { names, values } of this.store.events(open.attributes, budget)) {
      names.forEach((name, at) => caseAttributes.set(name, values[at]));
    }
    const ordered = inOrder(this.store.events(open.events, budget), this.times.orders, budget);
    const events = this.identified(this.options.lifecycle === "events" ? ordered : executions(ordered));
    const { typed } = this.dialect;
    return events.map((event, index) => {
      if (index % EVENTS_PER_CHECK === EVENTS_PER_CHECK - 1) budget.check();
      const { line, names, values, time } = event;
      const attributes = new Map<string, Value>();
      names.forEach((name, at) => {
        const value = typed ? typed(values[at], line) : values[at];
        if (!name.startsWith(CASE_PREFIX)) attributes.set(name, value);
        else if (!caseAttributes.has(name.slice(CASE_PREFIX.length))) {
          caseAttributes.set(name.slice(CASE_PREFIX.length), value);
        }
      });
      return {
        id: event.id!,
        activity: event.activity,
        line,
        time: typeof time === "object" && time.isDate ? time.major + time.minor / 1e6 : undefined,
        in: event.in,
        out: event.out,
        attributes,
        failed: event.failed,
        parent: event.parent,
        lifecycle: event.lifecycle,
      };
    });
  }

  /** The events, each with an id of its own. */
  private identified(events: LoggedEvent[]): LoggedEvent[] {
    const { repeatedId } = this.dialect;
    const byId = new Map<string, LoggedEvent>();
    for (const event of events) {
      if (event.id === undefined) continue;
      const earlier = byId.get(event.id);
      if (!earlier) byId.set(event.id, event);
      else if (repeatedId === "duplicate" && earlier.activity === event.activity) event.line = 0;
      else if (repeatedId === "error" && earlier.lifecycle === event.lifecycle) {
        const message = `The id ${shown(event.id)} is also that of the event on line ${earlier.line}.`;
        throw new InputError(message, { line: event.line });
      } else event.id = undefined;
    }
    const kept = events.filter((event) => event.line > 0);
    if (repeatedId === "no-id" && byId.size < kept.length) {
      for (const event of kept) event.id = undefined;
      byId.clear();
    }
    kept.forEach((event, index) => {
      if (event.id !== undefined) return;
      for (event.id = `e${index + 1}`; byId.has(event.id);) event.id += "'";
    });
    return kept;
  }
}

/** The text of a value that names something, if it does. */
export function label(value: Value | undefined): string | undefined {
  return (typeof value === "string" ? value.trim() : typeof value === "number" ? String(value) : "") || undefined;
}

/** Takes the text of one log; after `end`, `log` has its cases. */
export interface LogReader extends TextSink {
  readonly log: Collector;
}
