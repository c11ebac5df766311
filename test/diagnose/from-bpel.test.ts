import { expect, test } from "vitest";
import { diagnose } from "../../src/index.js";

const diagnosed = async (...events: object[]): Promise<any> => {
  const content = events.map((event, index) => JSON.stringify({ id: `e${index + 1}`, ...event })).join("\n");
  return (await diagnose("nets/trip.bpel", { name: "t.jsonl", content }))[0];
};
const ORDER = { activity: "Order", out: ["Oslo"] };
const FLIGHT = { activity: "Flight", in: ["Oslo"], out: [300] };
const ROOM = { activity: "Room", in: ["Oslo"], out: [4500] };

test("a thrown fault is blamed on the invokes that its decision rests on", async () => {
  for (const last of [
    { activity: "TooDear" },
    { activity: "TooDear", out: [false] },
    { activity: "OverBudget", out: [true] },
  ]) {
    const { verdict, diagnoses, deviation } = await diagnosed(ORDER, FLIGHT, ROOM, last);
    expect([verdict, diagnoses.sort(), deviation]).toEqual(["violated", [["e2"], ["e3"]], undefined]);
  }
});

test("a log may name operations, and list replies and assigns", async () => {
  const events = [
    { ...ORDER, activity: "START" },
    { ...ROOM, activity: "reserveRoom" },
    { ...FLIGHT, activity: "airline.reserveSeat" },
  ];
  expect((await diagnosed(...events, { activity: "Add" }, { activity: "Confirm" })).verdict).toBe("holds");
});

test("what handlers do after the fault is no deviation", async () => {
  const result = await diagnosed(
    ORDER,
    FLIGHT,
    ROOM,
    { activity: "TooDear" },
    { activity: "CancelFlight", in: ["Oslo"] },
  );
  expect([result.diagnoses.sort(), result.deviation]).toEqual([[["e2"], ["e3"]], undefined]);
});

test("a trace that the process cannot produce deviates", async () => {
  expect((await diagnosed(ORDER, FLIGHT, FLIGHT)).deviation).toBeDefined();
});
