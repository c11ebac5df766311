import fc from "fast-check";
import { expect, test } from "vitest";
import { Precedence } from "../../../src/explain/causality/precedence.js";
import { run, type RunResult } from "../../../src/tasks/run/run.js";
import { catching, links, log, replying, sequence, set, source, target, THROW, wait } from "../../support/bpel.js";
import { whynet } from "../../support/cli.js";
import { orcOutcomes, ranOrc } from "../../support/orc.js";

const ranProc = (body: string, options = {}) =>
  run({ name: "p.proc", content: `process P {\n${body}\n}` }, options) as Promise<RunResult>;
const ranBpel = (process: any, options = {}) =>
  run(process, { scenario: { steps: [{ send: "start", input: 1 }] }, ...options }) as Promise<RunResult>;
const racesOf = ({ races }: RunResult) => races.map(({ resource, changesOutcome }) => `${resource} ${changesOutcome}`);

function related({ events }: RunResult, label: RegExp, field: "causes" | "weakCauses") {
  return events.find((event) => label.test(event.label))![field].map((cause) => events[cause].label);
}

test("precedence is reachability", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 40, size: "max" }), (picks) => {
      const before = picks.map((each, event) => (event === 0 ? [] : each.map((pick) => pick % event)));
      const order = new Precedence(before.length, (event) => before[event]);
      const pasts: Set<number>[] = [];
      before.forEach((causes, event) => pasts.push(new Set([event, ...causes.flatMap((cause) => [...pasts[cause]])])));
      expect(pasts.map((_, b) => pasts.map((__, a) => order.precedes(a, b)))).toEqual(
        pasts.map((past) => pasts.map((_, a) => past.has(a))),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("causes pass through variables, halting and channels, and a pruning preempts", async () => {
  const result = await ranOrc(
    "val c = Channel()  val x = Println(1) >> stop | Rwait(1)  # (x >> Ift(false) ; c.put(2) >> stop) | c.get()",
  );
  expect(related(result, /^x is/, "weakCauses")).toEqual(["Println(1)"]);
  expect(related(result, /^Ift/, "causes")).toEqual(["x is signal"]);
  expect(related(result, /";" halts/, "causes")).toEqual(["Ift(false) halts"]);
  expect(related(result, /get\(\) returns/, "causes")).toEqual(["c.get()", "c.put(2)"]);
});

test.each([
  ["(r := 1 | r := 2) >> stop ; r?", ["r true"]],
  ["(r := 1 | r := 1) >> stop ; r?", ["r false"]],
  ["r := 1 >> stop | r?", ["r true"]],
  ["r := 1 >> stop | Rwait(5) >> r?", ["r true"]],
  ["r := 1 | r := 2 | r := 3", ["r false", "r false", "r false"]],
  ["r := 1 >> c.put(0) >> stop | c.put(1) >> c.put(2) >> r?", ["r true"]],
  ["val a = Array(2)  upto(2) >i> (a(i) := 1 | a(i) := 2)", ["a(0) false"]],
  ["r? | r?", []],
  ["r := 1 >> r := 2 >> r?", []],
  ["(r := 1, 2) >> r?", []],
  ["r := 1 >> c.put(0) | c.get() >> r?", []],
  ["upto(9) >> withLock(s, lambda() = r := r? + 1)", []],
  ["Let(r := 1 >> stop | Rwait(1)) >> r?", []],
  ["val e = Ref()  e? | e := 1", []],
  ["val w = Cell()  w := 1 | w := 2 | w?", []],
  ["val n = Counter(2)  r := 1 >> n.dec() | n.dec() | n.onZero() >> r?", []],
  ["Vclock(IntegerTimeOrder) >> (Vawait(1) >> r := 1 | Vawait(2) >> r?)", []],
])("the races of %s", async (program, races) => {
  expect(racesOf(await ranOrc(`val r = Ref(0)  val c = Channel()  val s = Semaphore(1) # ${program}`))).toEqual(races);
});

test("both alarms of the travel agency are traced to its races, and the lock removes them", async () => {
  const racedFor = async (why: string) => {
    const result = (await run("nets/best-offer.orc", { why })) as RunResult;
    const onPath = result.why!.steps.filter(({ role }) => role === "cause").map(({ event }) => event);
    return new Set(
      result.races
        .filter(({ events }) => events.every((event) => onPath.includes(event)))
        .map(({ resource }) => resource),
    );
  };
  expect(await racedFor("inconsistent")).toEqual(new Set(["best_offer", "best_agency"]));
  expect(await racedFor("not best")).toEqual(new Set(["best_offer"]));
  expect(await run("nets/best-offer-locked.orc", { all: true })).toMatchObject({
    races: [],
    racesElsewhere: [],
    outcomes: [['("Alpha", 300)', "[300, 400]"]],
  });
});

test("a race makes the exit code 1 only with --races, and an unknown event is bad input", () => {
  expect(whynet("run", "nets/best-offer.orc", "--json").status).toBe(0);
  expect(whynet("run", "nets/best-offer.orc", "--races").status).toBe(1);
  expect(whynet("run", "nets/best-offer.orc", "--why", "alram")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"alarm"'),
  });
});

test("independent threads take one run, and rivals are in conflict", async () => {
  expect(await orcOutcomes("upto(200) >i> Ref(0) >r> r := i >> r? >> stop")).toEqual([""]);
  const { conflicts } = await ranOrc("x <x< 1 | 2", { all: true });
  expect(conflicts).toMatchObject([{ kind: "choice", events: [{ label: "x is 1" }, { label: "x is 2" }] }]);
  expect((await ranOrc("x <x< 1 | Println(2) >> stop", { all: true })).conflicts).toMatchObject([
    { kind: "preemption" },
  ]);
  const starved = await ranOrc("Semaphore(1) >s> (s.acquire() >> 1 | s.acquire() >> 2)", { all: true });
  expect(starved.conflicts![0].kind).toBe("order");
});

test("--all finds a race that the first run lacks", async () => {
  const result = await ranOrc("val r = Ref(0)  Let(1 | 2) >2> (r := 1 | r := 2)", { all: true, races: true });
  expect(result).toMatchObject({ races: [], racesElsewhere: [{ resource: "r" }], verdict: "violated" });
});

test("parallel branches of a .proc process race for a variable", async () => {
  const result = await ranProc("parallel { x = 1 } and { x = 2 }\nreturn x", { all: true, why: "return" });
  expect(result.races).toMatchObject([
    { resource: "x", changesOutcome: true, otherOrder: { outcome: [{ reply: 1 }] } },
  ]);
  expect(result.why!.steps.filter(({ role }) => role === "cause")).toHaveLength(2);
  expect(result.conflicts).toMatchObject([{ kind: "order" }]);
  expect(racesOf(await ranProc("parallel { x = 1 } and { y = 2 }\nx = y\nreturn x"))).toEqual([]);
  expect((await ranProc("parallel { x = 1 } and { wait 1 second\nx = 2 }\nreturn x")).races).toMatchObject([
    { otherOrder: { takesDelay: true, outcome: [{ reply: 1 }] } },
  ]);
});

test("a failing guard of a .proc process preempts the other branch", async () => {
  expect(
    related(
      await ranProc("parallel { x = 1\nwait 9 seconds } and { wait 1 second\nguard false }"),
      /fails/,
      "weakCauses",
    ),
  ).toEqual(["x = 1: x = 1"]);
});

test("branches of a BPEL flow race unless a link or isolation orders them", async () => {
  const flow = (...parts: string[]) => ranBpel(replying(`<flow>${parts.join("")}</flow>`));
  const isolated = (activity: string) => `<scope isolated="yes">${activity}</scope>`;
  expect(racesOf(await flow(log("a"), log("b")))).toEqual(["out true"]);
  expect(
    racesOf(await flow(catching("<empty/>", log("a")), catching("<empty/>", sequence(wait(1), log("b"))))),
  ).toEqual(["out true"]);
  expect(racesOf(await flow(set("'a'"), set("'a'")))).toEqual(["out false"]);
  const test = `<if><condition>$out.s = 'a'</condition><exit/></if>`;
  expect(racesOf(await flow(log("a"), test))).toEqual(["out true"]);
  expect(racesOf(await flow(links("l"), log("a", source("l")), log("b", target("l"))))).toEqual([]);
  expect(racesOf(await flow(isolated(log("a")), isolated(log("b"))))).toEqual([]);
});

test("the fault of a partner is the cause of a refusal", async () => {
  const { why } = (await run("nets/trip.bpel", { scenario: "nets/trip.scenario.json", why: "Refuse" })) as RunResult;
  expect(why!.steps.filter(({ role }) => role === "cause").map(({ name }) => name)).toEqual([
    "Room fails with soldOut",
  ]);
});

test("a BPEL fault preempts the other branch, and so does the exit of an alarm", async () => {
  const busy = sequence('<empty name="Work"/>', wait(9));
  const faulted = await ranBpel(
    replying(catching('<empty name="Mend"/>', `<flow>${busy}${sequence(wait(1), THROW)}</flow>`)),
  );
  expect(related(faulted, /^catch/, "weakCauses")).toContain("Work");
  const alarm = `<eventHandlers><onAlarm><for>'PT1S'</for><scope><exit name="Quit"/></scope></onAlarm></eventHandlers>`;
  const { events } = await ranBpel(replying(`<scope>${alarm}${busy}</scope>`));
  expect(events.flatMap(({ weakCauses }) => weakCauses).map((event) => events[event].label)).toContain("Work");
});
