import type { Temporal as TemporalApi } from "temporal-polyfill";
import type { Timer } from "../../process/bpel/tree.js";
import { raised } from "./fault.js";

export type Calendar = typeof TemporalApi;

/** XML Schema's forms, which are fewer than ISO 8601's. */
const DURATION = /^-?P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$/;
const DEADLINE = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/;

/** When a timer that is set `now` rings, in milliseconds since 1970. A time without a zone is UTC. */
export function deadlineOf(Temporal: Calendar, kind: Timer["kind"], written: string, now: number): number {
  const text = written.trim().replace(/(\.\d{9})\d+/, "$1");
  const deadline = DEADLINE.exec(text);
  try {
    if (kind === "for" && DURATION.test(text)) {
      return Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO("UTC").add(text).epochMilliseconds;
    }
    if (kind === "until" && deadline) {
      const [, date, time = "T00:00:00", zone = "Z"] = deadline;
      const isDayEnd = /^T24:00:00(\.0+)?$/.test(time);
      return Temporal.Instant.from(date + (isDayEnd ? "T00:00:00" : time) + zone).add({ hours: isDayEnd ? 24 : 0 })
        .epochMilliseconds;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw raised("invalidExpressionValue");
}
