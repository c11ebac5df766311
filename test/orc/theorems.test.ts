import fc from "fast-check";
import { expect, test } from "vitest";
import type { TrackedEvent } from "../../src/core/history.js";
import { Random } from "../../src/core/random.js";
import { readOrc } from "../../src/formats/orc/read.js";
import { DISK } from "../../src/tasks/disk.js";
import type { Node } from "../../src/orc/core.js";
import { Machine } from "../../src/orc/machine.js";
import { HALT, sitesOf } from "../../src/orc/site.js";
import { Lineage, type Thread } from "../../src/orc/threads.js";
import { orcOutcomes } from "../support/orc.js";
import { canDo, randomStatefulPrograms, randomTerms, textOf, tracesOf } from "../support/plain-orc.js";

const echo = { arity: 1, run: ([value]: any) => value };
const SITES = new Map(sitesOf({ A: echo, B: echo, Never: { arity: 1, run: () => HALT } }));
const compiled = (text: string) => readOrc(text, "test.orc", DISK, SITES);

/** Performs the thread that `pick` chooses among the ready ones, until it chooses none. */
function played(
  program: Node,
  pick: (ready: Thread[], machine: Machine) => Thread | undefined,
  lineage = new Lineage(),
  mostEvents = Infinity,
) {
  const ready: Thread[] = [];
  const machine = new Machine(program, { lineage, seed: 0, mostEvents, onReady: (thread) => ready.push(thread) });
  for (let thread; (thread = pick(ready, machine));) {
    ready.splice(ready.indexOf(thread), 1);
    machine.perform(thread);
    ready.push(...ready.splice(0).filter(({ state }) => state === "ready"));
  }
  return machine;
}

function atRandom(seed: number) {
  const random = new Random(seed);
  return (ready: Thread[], machine: Machine) => {
    if (ready.length === 0) machine.passTime();
    return ready[random.below(ready.length)];
  };
}

const traceOf = (events: readonly TrackedEvent[]) =>
  events.flatMap(({ label, says }) => says ?? /^\w+\(\d\)/.exec(label) ?? []).join(" ");

/** A random part of the run that is closed under causes, in a random order in which no weak cause comes late. */
function linearisation(events: readonly TrackedEvent[], random: Random): TrackedEvent[] {
  const [order, excluded] = [[] as number[], new Set<number>()];
  const exclude = (event: number) => {
    if (excluded.has(event)) return;
    excluded.add(event);
    for (const earlier of [...events[event].causes, ...events[event].weakCauses]) exclude(earlier);
  };
  for (;;) {
    const isDone = (event: number) => order.includes(event);
    const possible = [...events.keys()].filter(
      (event) => !excluded.has(event) && [...events[event].causes, ...events[event].follows].every(isDone),
    );
    if (possible.length === 0) return order.map((event) => events[event]);
    order.push(possible[random.below(possible.length)]);
    exclude(order.at(-1)!);
  }
}

test("instrumenting changes no behaviour: the traces are those of the standard rules", () => {
  fc.assert(
    fc.property(randomTerms(5), (term) => {
      const [program, lineage] = [compiled(textOf(term)), new Lineage()];
      const traces = new Set<string>();
      const seen = new Set<string>();
      for (const open: number[][] = [[]]; open.length > 0;) {
        const steps = open.pop()!;
        let next: number[] = [];
        const pick = (ready: Thread[], { event }: Machine) => (
          (next = ready.map(({ step }) => step)),
          ready.find(({ step }) => step === steps[event + 1])
        );
        const trace = traceOf(played(program, pick, lineage).events);
        const state = `${trace} / ${steps.toSorted()}`;
        if (seen.has(state)) continue;
        seen.add(state);
        traces.add(trace);
        for (const step of next) open.push([...steps, step]);
      }
      expect([...traces].sort(), textOf(term)).toEqual([...tracesOf(term)].sort());
    }),
    { seed: 4, numRuns: 150, endOnFailure: true },
  );
});

test("a program with state prints the same whether its events are kept or not", () => {
  fc.assert(
    fc.property(randomStatefulPrograms(10), fc.nat(), (text, seed) => {
      const [tracked, plain] = [Infinity, 0].map((most) => played(compiled(text), atRandom(seed), undefined, most));
      expect([plain.output.lines, plain.event, plain.events], text).toEqual([tracked.output.lines, tracked.event, []]);
    }),
    { seed: 4, numRuns: 200, endOnFailure: true },
  );
});

test("every linearisation of the event structure is a trace of the standard rules", () => {
  fc.assert(
    fc.property(randomTerms(7), fc.nat(), (term, seed) => {
      const { events } = played(compiled(textOf(term)), atRandom(seed));
      const random = new Random(seed);
      for (let round = 0; round < 20; round++) {
        const trace = traceOf(linearisation(events, random));
        expect(canDo(term, trace.split(" ").filter(Boolean)), `${textOf(term)} cannot do ${trace}`).toBe(true);
      }
    }),
    { seed: 4, numRuns: 150, endOnFailure: true },
  );
});

test("every linearisation that keeps the order of each resource is a run with the same values", () => {
  fc.assert(
    fc.property(randomStatefulPrograms(10), fc.nat(), (text, seed) => {
      const [program, lineage, random] = [compiled(text), new Lineage(), new Random(seed)];
      const { events } = played(program, atRandom(seed), lineage);
      for (let round = 0; round < 10; round++) {
        const order = linearisation(events, random);
        const pick = (ready: Thread[], machine: Machine) => {
          const find = () => ready.find(({ step }) => step === order[machine.event + 1]?.step);
          while (!find() && machine.passTime());
          return find();
        };
        const labels = (each: readonly TrackedEvent[]) => each.map(({ label }) => label);
        expect(labels(played(program, pick, lineage).events), text).toEqual(labels(order));
      }
    }),
    { seed: 4, numRuns: 300, endOnFailure: true },
  );
});

test("the reduction keeps every outcome", async () => {
  await fc.assert(
    fc.asyncProperty(randomStatefulPrograms(5), async (text) => {
      expect(await orcOutcomes(text), text).toEqual(await orcOutcomes(text, { reduce: false }));
    }),
    { seed: 4, numRuns: 100, endOnFailure: true },
  );
});

test("the outcome of each random schedule is among those of all", async () => {
  await fc.assert(
    fc.asyncProperty(randomStatefulPrograms(9), async (text) => {
      const [outcomes, program] = [await orcOutcomes(text), compiled(text)];
      for (let seed = 0; seed < 30; seed++)
        expect(outcomes, text).toContain(played(program, atRandom(seed)).output.lines.toSorted().join(" "));
    }),
    { seed: 4, numRuns: 100, endOnFailure: true },
  );
});
