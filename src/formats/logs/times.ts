import { InputError } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { shown, textOf } from "./lines.js";
import { LOG_CHOICES, type DateOrder } from "./options.js";

/** A logged time. Times compare by `major`, then by `minor`. */
export interface Time {
  /** Milliseconds since 1970 for a date; else the number that was logged. */
  readonly major: number;
  /** What `major` is too coarse to hold: for a date, nanoseconds. */
  readonly minor: number;
  readonly isDate: boolean;
}

const MONTHS = [
  /^jan/,
  /^f[eé][bv]/,
  /^m[aä]r|^mrz/,
  /^a[pvb]r/,
  /^ma[iy]/,
  /^jui?n/,
  /^jui?l/,
  /^aug|^ao[uû]/,
  /^sep/,
  /^o[ck]t/,
  /^nov/,
  /^d[eé][cz]/,
];
const ZONE_HOURS = new Map(
  Object.entries({ z: 0, utc: 0, gmt: 0, cet: 1, cest: 2, est: -5, edt: -4, pst: -8, pdt: -7 }),
);
const LONGEST_TIME = 80;
const DAY_MS = 86_400_000;
const DAYS_IN_400_YEARS = 146_097;

const ISO = /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?:Z|([+-])(\d\d):(\d\d))?$/;
const CLOCK =
  /(?:^|[t_ ]|, ?| at )(\d\d?)[:.h](\d\d)(?:[:.](\d\d)(?:[.,:](\d+))?)? ?(?:([ap])\.?m\.?)? ?(z|[a-z]{3,4})? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: \(.*\)|\[.*\])?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/;
const NUMERIC_DATE = /^(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})\.?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const DAY_THEN_MONTH = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>\p{L}{3,})\.?,?[-/ ]?(?<year>\d{4}|\d\d)$/u;
const MONTH_THEN_DAY = /^(?<month>\p{L}{3,})\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?,?[-/ ](?<year>\d{4}|\d\d)$/u;
const YEAR_THEN_MONTH = /^(?<year>\d{4})[-/ ](?<month>\p{L}{3,})[-/ ](?<day>\d\d?)$/u;

/** Reads the times of one log, and learns from all of them in which order its dates are written. */
export class TimeReader {
  private readonly misfits = { dmy: 0, mdy: 0, ymd: 0 };

  constructor(private readonly given?: DateOrder) {}

  /** The time, or its text if that depends on the order of dates: `readAs` takes it once the log is read. */
  read(value: Value): Time | string {
    const text = textOf(value).trim();
    const iso = isoTime(text);
    if (iso) return iso;
    const orders = this.given ? [this.given] : LOG_CHOICES.dateOrder;
    const readings = readingsOf(text, orders);
    const [first] = readings;
    if (readings.every((time) => time === undefined)) {
      const order = this.given ? ` in the order ${this.given}` : "";
      throw new InputError(
        `${shown(value)} is not a time${order}. Write it like 2024-01-31 14:30:00, or name another column with --time-column.`,
      );
    }
    if (first && readings.every((time) => time?.major === first.major)) return first;
    orders.forEach((order, index) => (this.misfits[order] += readings[index] ? 0 : 1));
    return text;
  }

  /** The orders that fit the most dates. */
  get orders(): DateOrder[] {
    const fewest = Math.min(...Object.values(this.misfits));
    return LOG_CHOICES.dateOrder.filter((order) => this.misfits[order] === fewest);
  }
}

export function readAs(text: string, order: DateOrder): Time | undefined {
  return readingsOf(text, [order])[0];
}

/** OTLP's nanoseconds since 1970, which a number cannot hold. */
export function unixNanos(digits: string): Time {
  return { major: Number(digits.slice(0, -6)), minor: Number(digits.slice(-6)), isDate: true };
}

function isoTime(text: string): Time | undefined {
  const match = ISO.exec(text);
  if (!match) return undefined;
  const [, year, month, day, hour, minute, second, fraction, sign, zoneHours, zoneMinutes] = match;
  const clock = clockMs(+hour, +minute, +second) - offsetMs(sign, zoneHours, zoneMinutes);
  return dateTime(dayMs(year, +month, +day) + clock, fraction);
}

function readingsOf(written: string, orders: readonly DateOrder[]): (Time | undefined)[] {
  if (written.length > LONGEST_TIME) return [];
  if (/^-?\d+([.,]\d+)?$/.test(written)) return [plainNumber(written)];
  const text = written.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "").replace(COMPACT, "$1-$2-$3t$4:$5:$6");
  const clock = NUMERIC_DATE.test(text) ? null : CLOCK.exec(text);
  const sinceMidnight = clock ? timeOfDay(clock) : 0;
  const date = text.slice(0, clock?.index).trim();
  if (clock && date === "") {
    const time = dateTime(sinceMidnight, clock[4]);
    return [time && { ...time, isDate: false }];
  }
  return daysOf(date, orders).map((day) => dateTime(day + sinceMidnight, clock?.[4]));
}

function plainNumber(text: string): Time {
  const major = Number(text.replace(",", "."));
  return { major, minor: /^\d{16,}$/.test(text) ? Number(BigInt(text) - BigInt(major)) : 0, isDate: false };
}

/** The start of the day under each order, NaN where there is none; one day if the order does not matter. */
function daysOf(date: string, orders: readonly DateOrder[]): number[] {
  const numeric = NUMERIC_DATE.exec(date);
  if (!numeric) {
    const named = (DAY_THEN_MONTH.exec(date) ?? MONTH_THEN_DAY.exec(date) ?? YEAR_THEN_MONTH.exec(date))?.groups;
    return named ? [dayMs(named.year, MONTHS.findIndex((month) => month.test(named.month)) + 1, +named.day)] : [];
  }
  const [, a, mark, b, c] = numeric;
  if (a.length > 2) return [dayMs(a, +b, +c)];
  // Unless the user says otherwise, dots put the day first, and only dashes can put a two-digit year first.
  const chosen = orders.length === 1;
  if (mark === "." && !chosen) return [dayMs(c, +b, +a)];
  return orders.map((order) => {
    if (order === "ymd") return chosen || mark === "-" ? dayMs(a, +b, +c) : NaN;
    return order === "dmy" ? dayMs(c, +b, +a) : dayMs(c, +a, +b);
  });
}

function dayMs(year: string, month: number, day: number): number {
  if (year.length % 2 === 1 || month < 1 || month > 12 || day < 1) return NaN;
  const fullYear = year.length === 4 ? +year : +year + (+year < 69 ? 2000 : 1900);
  // `Date.UTC` takes the years below 100 for 19xx. The calendar repeats after 400 years.
  const start = Date.UTC(fullYear + 400, month - 1, day);
  return day <= 28 || start < Date.UTC(fullYear + 400, month, 1) ? start - DAYS_IN_400_YEARS * DAY_MS : NaN;
}

function timeOfDay(clock: RegExpExecArray): number {
  const [, hour, minute, second = "0", , half, zone = "z", sign, zoneHours, zoneMinutes] = clock;
  const hours = half === undefined ? +hour : +hour > 12 ? NaN : (+hour % 12) + (half === "p" ? 12 : 0);
  const offset = (ZONE_HOURS.get(zone) ?? NaN) * 3_600_000 + offsetMs(sign, zoneHours, zoneMinutes);
  return clockMs(hours, +minute, +second) - offset;
}

function clockMs(hours: number, minutes: number, seconds: number): number {
  const ms = ((hours * 60 + minutes) * 60 + seconds) * 1000;
  return minutes > 59 || seconds > 60 || ms > DAY_MS ? NaN : ms;
}

function offsetMs(sign: string | undefined, hours = "0", minutes = "0"): number {
  return (sign === "-" ? -1 : 1) * (+hours * 60 + +minutes) * 60_000;
}

function dateTime(wholeSeconds: number, fraction = ""): Time | undefined {
  if (Number.isNaN(wholeSeconds)) return undefined;
  const nanos = fraction === "" ? 0 : Number(fraction.slice(0, 9).padEnd(9, "0"));
  return { major: wholeSeconds + Math.floor(nanos / 1e6), minor: nanos % 1e6, isDate: true };
}
