import fc from "fast-check";
import type { Predicate } from "../../src/logic/formula.js";
import type { Net } from "../../src/net/net.js";
import { randomNets } from "./nets.js";
import { concurrentNets } from "./plain-temporal.js";
import { plainFire, plainSearch, type PlainState } from "./plain-search.js";

/** Predicates on few places, so that reductions find others to remove. */
export function randomPredicates({ places, transitions }: Net): fc.Arbitrary<Predicate> {
  const summand = fc.record({ place: fc.nat(places.length - 1), factor: fc.constantFrom(1, -1, -1, 2) });
  const comparison = fc.record({
    op: fc.constant("atMost" as const),
    sum: fc.array(summand, { minLength: 1, maxLength: 2 }),
    bound: fc.integer({ min: -3, max: 1 }),
  });
  const fireable = fc
    .nat(transitions.length - 1)
    .map((transition) => ({ op: "fireable" as const, transitions: [transition] }));
  const atom = fc.oneof(
    { arbitrary: comparison, weight: 10 },
    { arbitrary: fireable, weight: 4 },
    { arbitrary: fc.constant({ op: "deadlock" as const }), weight: 1 },
  );
  const literal = fc.oneof(
    atom,
    atom.map((operand) => ({ op: "not" as const, operand })),
  );
  const joined = (operand: fc.Arbitrary<Predicate>) =>
    fc.record({
      op: fc.constantFrom("and" as const, "or" as const),
      operands: fc.array(operand, { minLength: 2, maxLength: 3 }),
    });
  return fc.oneof(literal, literal, joined(literal), joined(fc.oneof(literal, joined(literal))));
}

/** The predicate straight from the arcs, with no code of the engine. */
export function plainHolds(net: Net, marking: readonly number[], predicate: Predicate): boolean {
  const isEnabled = (transition: number) => plainFire(net, marking, transition) !== undefined;
  switch (predicate.op) {
    case "constant":
      return predicate.value;
    case "atMost":
      return predicate.sum.reduce((sum, { place, factor }) => sum + factor * marking[place], 0) <= predicate.bound;
    case "fireable":
      return predicate.transitions.some(isEnabled);
    case "deadlock":
      return !net.transitions.some((_, transition) => isEnabled(transition));
    case "not":
      return !plainHolds(net, marking, predicate.operand);
    default:
      return predicate.operands[predicate.op === "and" ? "every" : "some"]((part) => plainHolds(net, marking, part));
  }
}

/** Throws unless the path can fire. */
export function plainReplay(net: Net, path: readonly number[]): number[] {
  return path.reduce(
    (marking, transition) => {
      const next = plainFire(net, marking, transition);
      if (next === undefined) throw new Error(`Transition ${transition} of ${path} is not enabled.`);
      return next;
    },
    net.places.map(({ tokens }) => tokens),
  );
}

export interface Case<Question> {
  net: Net;
  states: PlainState[];
  question: Question;
}

/** Seeded nets with few markings, many with inhibitor arcs, reset arcs and capacities, each with a question. */
export function boundedCases<Question>(
  count: number,
  questions: (net: Net) => fc.Arbitrary<Question>,
  seed = 1,
): Case<Question>[] {
  const cases = fc
    .oneof(randomNets(false), randomNets(true), randomNets(true), concurrentNets())
    .chain((net) => fc.record({ net: fc.constant(net), question: questions(net) }));
  return fc
    .sample(cases, { seed: seed + Number(process.env.WHYNET_SEED ?? 0), numRuns: count, unbiased: true })
    .map((sample) => ({ ...sample, states: plainSearch(sample.net, 150)! }))
    .filter(({ states }) => states !== undefined && states.length > 1);
}
