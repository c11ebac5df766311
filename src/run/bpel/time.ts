import type { Temporal as TemporalApi } from "temporal-polyfill";
import type { Timer } from "../../process/bpel/tree.js";
import { raised } from "./fault.js";

export type Calendar = typeof TemporalApi;

/** XML Schema's forms, which are fewer than ISO 8601's. */
const DURATION = /^-?P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$/;
const DEADLINE = /^(\d{4,6})(-\d\d-\d\d)(T\d\d:\d\d:[0-5]\d(?:\.\d+)?)?(Z|[+-](?:(?:0\d|1[0-3]):\d\d|14:00))?$/;

/** When a timer that is set `now` rings, in milliseconds since 1970. A time without a zone is UTC. */
export function deadlineOf(Temporal: Calendar, kind: Timer["kind"], written: string, now: number): number {
  const text = written.trim().replace(/(\.\d{9})\d+/, "$1");
  const deadline = DEADLINE.exec(text);
  try {
    if (kind === "for" && DURATION.test(text)) {
      return Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO("UTC").add(text)
        .epochMilliseconds;
    }
    if (kind === "until" && deadline) {
      const [, year, day, time = "T00:00:00", zone = "Z"] = deadline;
      const date = `+${year.padStart(6, "0")}${day}`;
      const isDayEnd = /^T24:00:00(\.0+)?$/.test(time);
      return Temporal.Instant.from(date + (isDayEnd ? "T00:00:00" : time) + zone).add({ hours: isDayEnd ? 24 : 0 })
        .epochMilliseconds;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw raised("invalidExpressionValue");
}
