import { expect, test } from "vitest";
import { TimeReader, readAs } from "../../../src/formats/logs/times.js";

test.each([
  "2024-01-31T14:30:00Z",
  "2024-01-31 15:30:00.000+01:00",
  "2024-01-31T09:30:00-0500",
  "2024/01/31 14:30",
  "20240131T143000Z",
  "31.01.2024 14:30:00",
  "31.1.24, 14.30",
  "31/01/2024 2:30 PM",
  "31-Jan-24 14:30",
  "January 31st, 2024 at 2:30:00 p.m.",
  "Wed, 31 Jan 2024 14:30:00 GMT",
  "2024-01-31 14:30:00 UTC",
])("%s", (text) => {
  expect(readAs(text, "dmy")?.major).toBe(Date.UTC(2024, 0, 31, 14, 30));
});

test.each(["2024-02-30", "2024-01-31T25:00:00Z", "13/13/2024", "soon", "#####"])("%s is no time", (text) => {
  expect(() => new TimeReader().read(text)).toThrow("is not a time");
});

test("nanoseconds are kept", () => {
  expect(new TimeReader().read("1970-01-01T00:00:01.002000003Z")).toEqual({ major: 1002, minor: 3, isDate: true });
});
