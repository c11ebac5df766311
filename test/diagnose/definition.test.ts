import fc from "fast-check";
import { expect, test } from "vitest";
import {
  diagnosed,
  failedProblems,
  processText,
  SERVICES,
  sorted,
  type Logged,
  type Problem,
  type Statement,
} from "../support/diagnosis-problems.js";

const runs = Number(process.env.WHYNET_RUNS ?? 200);

type Behaviour = Map<string, (string | boolean)[]>;
type Values = Record<string, string>;
type Thread = (Statement | { kind: "fork"; threads: Thread[] })[];

/** Every way for a thread to take one step: its rest and the values, a failure, or the call that is undefined. */
function steps(
  [first, ...rest]: Thread,
  values: Values,
  behaviour: Behaviour,
): ([Thread, Values] | "fails" | { needs: string })[] {
  if (first.kind === "parallel") return [[[{ kind: "fork", threads: [first.body, first.otherwise] }, ...rest], values]];
  if (first.kind === "fork") {
    if (first.threads.every((thread) => thread.length === 0)) return [[rest, values]];
    return first.threads.flatMap((thread, index) =>
      (thread.length === 0 ? [] : steps(thread, values, behaviour)).map((step) =>
        Array.isArray(step)
          ? [[{ kind: "fork", threads: first.threads.with(index, step[0]) }, ...rest], step[1]]
          : step,
      ),
    );
  }
  const key = [first.name, ...first.args.map((name) => values[name])].join();
  return (
    behaviour.get(key)?.map((answer) => {
      if (first.kind === "call") return [rest, { ...values, [first.target]: answer }];
      if (first.kind === "guard") return answer ? [rest, values] : "fails";
      return [[...(answer ? first.body : (first as any).otherwise), ...rest], values];
    }) ?? [{ needs: key }]
  );
}

/** Whether the behaviour can be made total so that no run fails, trying every old value and a new one for each call. */
function extendsToSafe(problem: Problem, behaviour: Behaviour, domain: string[]): boolean {
  const [a, b] = problem.trace[0].out as string[];
  const open: [Thread, Values][] = [[problem.body, { a, b }]];
  let needed: string | undefined;
  for (const [thread, values] of open) {
    for (const step of thread.length === 0 ? [] : steps(thread, values, behaviour)) {
      if (step === "fails") return false;
      if (Array.isArray(step)) open.push(step);
      else needed ??= step.needs;
    }
  }
  if (needed === undefined) return true;
  const wider = [`new${domain.length}`, ...domain];
  return (needed.startsWith("S") ? wider : [true, false]).some((answer) =>
    extendsToSafe(problem, new Map(behaviour).set(needed, [answer]), answer === wider[0] ? wider : domain),
  );
}

/** Definition 7 of Mayer, Friedrich and Stumptner, read literally: try every set of observed behaviours. */
function minimalDiagnoses(problem: Problem): string[][] {
  const tuple = (event: Logged) => [event.activity, ...event.in, ...event.out].join();
  const blameable = problem.trace.filter(
    ({ activity }) => SERVICES.includes(activity) && !problem.trusted.includes(activity),
  );
  const tuples = [...new Set(blameable.map(tuple))];
  const found: number[] = [];
  const removedBy = (mask: number) => blameable.filter((event) => (mask >> tuples.indexOf(tuple(event))) & 1);
  for (let mask = 0; mask < 1 << tuples.length; mask++) {
    if (found.some((smaller) => (smaller & mask) === smaller)) continue;
    const behaviour: Behaviour = new Map();
    for (const event of problem.trace.filter((one) => !removedBy(mask).includes(one))) {
      const key = [event.activity, ...event.in].join();
      behaviour.set(key, [...new Set([...(behaviour.get(key) ?? []), event.out[0]])]);
    }
    const varies = [...behaviour].some(
      ([key, answers]) => answers.length > 1 && problem.deterministic.includes(key.slice(0, 2)),
    );
    if (!varies && extendsToSafe(problem, behaviour, ["u", "v", "w"])) found.push(mask);
  }
  return found.map((mask) => removedBy(mask).map(({ id }) => id));
}

test("the diagnoses are those of a brute-force reading of Definition 7, with and without reduction", async () => {
  const sizes = new Set<number>();
  const property = fc.asyncProperty(failedProblems(), async (problem) => {
    const expected = minimalDiagnoses(problem);
    sizes.add(Math.max(0, ...expected.map(({ length }) => length)));
    for (const reduce of [true, false]) {
      const [result] = await diagnosed(processText(problem), problem.trace, { reduce });
      expect(result, processText(problem)).toMatchObject({ verdict: "violated", complete: true });
      expect(sorted(result.diagnoses), processText(problem)).toEqual(sorted(expected));
      for (const { events } of result.conflicts) {
        for (const diagnosis of result.diagnoses)
          expect(diagnosis.some((id: string) => events.includes(id))).toBe(true);
      }
    }
  });
  await fc.assert(property, { seed: 7, numRuns: runs, endOnFailure: true });
  expect([...sizes]).toEqual(expect.arrayContaining([0, 1, 2, 3]));
});

test("a loop has the diagnoses of its unrolling", async () => {
  let repeating = 0;
  const property = fc.asyncProperty(failedProblems(true), async (problem) => {
    const [looping] = await diagnosed(processText(problem), problem.trace);
    const [unrolled] = await diagnosed(processText(problem, 7), problem.trace);
    repeating += Number(problem.trace[2].out[0]);
    expect(unrolled.complete).toBe(true);
    if (looping.complete) expect(sorted(looping.diagnoses), processText(problem)).toEqual(sorted(unrolled.diagnoses));
    else expect(looping.stoppedBy).toBe("bound");
  });
  await fc.assert(property, { seed: 7, numRuns: runs / 2, endOnFailure: true });
  expect(repeating).toBeGreaterThan(runs / 20);
});

test("leaving decisions out of the log loses no cause", async () => {
  const property = fc.asyncProperty(failedProblems(), async (problem) => {
    const text = processText(problem);
    const [full] = await diagnosed(text, problem.trace);
    const [partial] = await diagnosed(
      text,
      problem.trace.filter(({ activity }) => !"XY".includes(activity)),
    );
    expect(partial, text).toMatchObject({ verdict: "violated" });
    expect(partial.deviation, text).toBeUndefined();
    // Knowing less can only make a diagnosis smaller.
    for (const diagnosis of partial.complete ? full.diagnoses : []) {
      expect(
        partial.diagnoses.some((one: string[]) => one.every((id) => diagnosis.includes(id))),
        text,
      ).toBe(true);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: runs, endOnFailure: true });
});
