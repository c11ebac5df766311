import { expect, test } from "vitest";
import { run } from "../../src/tasks/run/run.js";
import { scratchFolder, whynet } from "../support/cli.js";

const ran = (content: string, scenario = {}): Promise<any> => run({ name: "p.proc", content }, { all: true, scenario });

test("stubs answer services and decisions", async () => {
  const text = "process P(a) {\n b = S(a)\n if Big(b) { b = b + 1 }\n guard Fine(b)\n return b\n}";
  const stubs = [
    { operation: "S", reply: 4 },
    { operation: "Big", input: 4, reply: true },
  ];
  expect((await ran(text, { inputs: { a: 1 }, stubs })).outcomes).toEqual([[{ reply: 5 }]]);
  expect((await ran(text, { stubs: [...stubs, { operation: "Fine", reply: false }] })).outcomes).toEqual([
    [{ fault: "guard Fine(b)" }],
  ]);
  expect((await ran(text)).outcomes).toHaveLength(2);
});

test("branches race for a variable unless time orders them", async () => {
  const text = (delay: string) => `process P {\n parallel {\n ${delay}\n x = 1\n } and {\n x = 2\n }\n return x\n}`;
  expect((await ran(text(""))).outcomes).toHaveLength(2);
  const timed = await ran(text("wait 2 days"));
  expect(timed.outcomes).toEqual([[{ reply: 1 }]]);
  expect(timed.events.at(-1).time).toBe(2 * 86_400_000);
});

test("the command prints one object, and names a scenario that is not JSON", () => {
  const good = whynet("run", "nets/trip.bpel", "--scenario", "nets/trip.scenario.json", "--all", "--json");
  expect([good.status, good.results[0].outcomes]).toEqual([
    0,
    [[{ reply: 750 }, { fault: "refused", faultData: "no rooms" }]],
  ]);
  const file = `${scratchFolder({ "s.json": '{\n"steps": [],\n}' })}/s.json`;
  const bad = whynet("run", "nets/trip.bpel", "--scenario", file, "--json");
  expect([bad.status, bad.results[0].error]).toMatchObject([2, { file, line: 3 }]);
});
