import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { shown } from "./lines.js";
import type { LoggedEvent } from "./logged-event.js";
import type { DateOrder } from "./options.js";
import { readAs, type Time } from "./times.js";

/**
 * The events of a case by time, with the file's order breaking ties. Dates that the log leaves ambiguous are accepted
 * if each of the possible `dateOrders` gives the same sequence; such events get no time.
 */
export function inOrder(events: LoggedEvent[], dateOrders: readonly DateOrder[], budget: Budget): LoggedEvent[] {
  const open = events.filter((event) => typeof event.time === "string");
  const readings = (open.length > 0 ? dateOrders : dateOrders.slice(0, 1)).map((order) => {
    return events.map((event) => {
      if (typeof event.time === "string") budget.check();
      return timeOf(event, order);
    });
  });
  const [sequence, ...others] = readings.map((times) => sorted(events, times));
  if (others.some((other) => other.some((event, index) => event !== sequence[index]))) {
    const fixes = dateOrders.map((order) => `--date-order ${order}`).join(" or ");
    throw new InputError(
      `The date ${shown(open[0].time)} can be read in several ways, and the order of events depends on it. Give ${fixes}.`,
      { line: open[0].line },
    );
  }
  events.forEach((event, index) => {
    if (typeof event.time === "string") event.time = others.length === 0 ? readings[0][index] : undefined;
  });
  return sequence;
}

function timeOf({ time, line }: LoggedEvent, order: DateOrder): Time | undefined {
  if (typeof time !== "string") return time;
  const read = readAs(time, order);
  if (read) return read;
  throw new InputError(
    `${shown(time)} is not a date in the order ${order}, which other lines use. Write all dates in one order.`,
    { line },
  );
}

function sorted(events: LoggedEvent[], times: readonly (Time | undefined)[]): LoggedEvent[] {
  let previous: Time | undefined;
  let ascending = true;
  times.forEach((time, index) => {
    if (time === undefined) return;
    if (previous && previous.isDate !== time.isDate) {
      throw new InputError("The times of this case mix dates and plain numbers. Write them all as dates.", {
        line: events[index].line,
      });
    }
    if (previous && compare(previous, time) > 0) ascending = false;
    previous = time;
  });
  if (ascending) return events;
  if (times.includes(undefined)) {
    throw new InputError("This event has no time, and the lines of its case are not in order. Give it a time.", {
      line: events[times.indexOf(undefined)].line,
    });
  }
  return [...events.keys()].sort((a, b) => compare(times[a]!, times[b]!)).map((index) => events[index]);
}

function compare(a: Time, b: Time): number {
  return a.major - b.major || a.minor - b.minor;
}
