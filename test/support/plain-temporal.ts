import fc from "fast-check";
import type { Formula, Predicate } from "../../src/logic/formula.js";
import type { Net } from "../../src/net/net.js";
import type { PlainState } from "./plain-search.js";

export interface PlainFairness {
  kind: "weak" | "strong";
  labels: readonly number[];
}

function atomHolds(atom: Formula, { marking, edges }: PlainState): boolean {
  if (atom.op === "constant") return atom.value;
  if (atom.op === "deadlock") return edges.length === 0;
  if (atom.op === "fireable") return edges.some(({ transition }) => atom.transitions.includes(transition));
  if (atom.op !== "atMost") throw new Error(`${atom.op} is no atom`);
  return atom.sum.reduce((total, { place, factor }) => total + factor * marking[place], 0) <= atom.bound;
}

/**
 * Whether some fair run satisfies the path formula; a dead state repeats. A node is a state with a guess of each
 * temporal subformula's next value, and Emerson and Lei's fixpoint keeps the nodes that start a fair path.
 */
export function plainSomeRun(states: PlainState[], formula: Formula, fairness: readonly PlainFairness[] = []): boolean {
  const temporal: any[] = [];
  const collect = (part: any): void => {
    if ("XFGUR".includes(part.op) && !temporal.includes(part)) temporal.push(part);
    [part.operand, part.left, part.right, ...(part.operands ?? [])].filter(Boolean).forEach(collect);
  };
  collect(formula);
  const guesses = 1 << temporal.length;
  const holds = (part: any, node: number): boolean => {
    const later = () => ((node % guesses) & (1 << temporal.indexOf(part))) !== 0;
    const now = (inner: any) => holds(inner, node);
    if (part.op === "not") return !now(part.operand);
    if (part.op === "and") return part.operands.every(now);
    if (part.op === "or") return part.operands.some(now);
    if (part.op === "X") return later();
    if (part.op === "F") return now(part.operand) || later();
    if (part.op === "G") return now(part.operand) && later();
    if (part.op === "U") return now(part.right) || (now(part.left) && later());
    if (part.op === "R") return now(part.right) && (now(part.left) || later());
    return atomHolds(part, states[Math.floor(node / guesses)]);
  };
  const nodes = Array.from({ length: states.length * guesses }, (_, node) => node);
  const edges = nodes.flatMap((to) => {
    const guess = temporal.reduce(
      (bits, part, at) => bits | (Number(holds(part.op === "X" ? part.operand : part, to)) << at),
      0,
    );
    const target = Math.floor(to / guesses);
    return states.flatMap((state, source) =>
      (state.edges.length > 0 ? state.edges : [{ transition: -1, target: source }])
        .filter((edge) => edge.target === target)
        .map(({ transition }) => ({ from: source * guesses + guess, to, transition })),
    );
  });
  type Edge = (typeof edges)[number];
  const offers = ({ from }: Edge, labels: readonly number[]) =>
    states[Math.floor(from / guesses)].edges.some(({ transition }) => labels.includes(transition));
  const duties: { asks: (edge: Edge) => boolean; meets: (edge: Edge) => boolean }[] = [
    { asks: () => true, meets: () => true },
    ...temporal
      .filter(({ op }) => op !== "X")
      .map((part) => ({
        asks: () => true,
        meets: ({ from }: Edge) =>
          holds(part, from) !== "FU".includes(part.op) ||
          holds(part.right ?? part.operand, from) === "FU".includes(part.op),
      })),
    ...fairness.map(({ kind, labels }) => ({
      asks: (edge: Edge) => kind === "weak" || offers(edge, labels),
      meets: (edge: Edge) => labels.includes(edge.transition) || (kind === "weak" && !offers(edge, labels)),
    })),
  ];
  const reaching = (within: Edge[], goals: Edge[]) => {
    const sources = nodes.map((): number[] => []);
    for (const { from, to } of within) sources[to].push(from);
    const found = new Set(goals.map(({ from }) => from));
    for (const node of found) for (const source of sources[node]) found.add(source);
    return found;
  };
  let kept = edges;
  for (let before = -1; before !== kept.length;) {
    before = kept.length;
    for (const { asks, meets } of duties) {
      const able = reaching(kept, kept.filter(meets));
      kept = kept.filter((edge) => !asks(edge) || able.has(edge.to));
    }
  }
  const fair = reaching(edges, kept);
  return nodes.slice(0, guesses).some((node) => fair.has(node) && holds(formula, node));
}

export function randomAtoms({ places, transitions }: Net): fc.Arbitrary<Predicate> {
  const place = fc.nat(places.length - 1);
  const summand = fc.record({ place, factor: fc.constantFrom(1, -1, 2) });
  const compared = (sum: { place: number; factor: number }[], bound: number): Predicate => ({
    op: "atMost",
    sum,
    bound,
  });
  return fc.oneof(
    { weight: 4, arbitrary: place.map((index) => compared([{ place: index, factor: 1 }], 0)) },
    { weight: 4, arbitrary: place.map((index) => compared([{ place: index, factor: -1 }], -1)) },
    { weight: 2, arbitrary: fc.tuple(summand, summand, fc.nat(2)).map(([a, b, bound]) => compared([a, b], bound)) },
    {
      weight: 3,
      arbitrary: fc.nat(transitions.length - 1).map((index): Predicate => ({ op: "fireable", transitions: [index] })),
    },
    { weight: 1, arbitrary: fc.constant<Predicate>({ op: "deadlock" }) },
  );
}

/** Formulas with `size` operators over a few atoms, so that atoms recur. For LTL they have no quantifier. */
export function randomFormulas(net: Net, logic: "ctl" | "ltl", size = 5): fc.Arbitrary<Formula> {
  const choices = fc.array(fc.noBias(fc.nat(1000)), { minLength: 6 * size + 3, maxLength: 6 * size + 3 });
  const atoms = fc.array(randomAtoms(net), { minLength: 3, maxLength: 3 });
  return fc
    .tuple(atoms, choices, fc.integer({ min: 1, max: size }), fc.boolean())
    .map(([pool, numbers, operators, hasNext]) => {
      let drawn = 0;
      const pick = <T>(items: readonly T[]): T => items[numbers[drawn++] % items.length];
      const build = (left: number): Formula => {
        if (left === 0) return pick(pool);
        const op = pick(["not", "and", "or", "F", "G", "F", "G", "U", "R", ...(hasNext ? ["X", "X", "X"] : [])]);
        const first = pick([...Array(left).keys()]);
        const pair = () => [build(first), build(left - 1 - first)];
        if (op === "and" || op === "or") return { op, operands: pair() };
        if (op === "not") return { op, operand: build(left - 1) };
        const parts = op === "U" || op === "R" ? pair() : undefined;
        const path = (parts ? { op, left: parts[0], right: parts[1] } : { op, operand: build(left - 1) }) as Formula;
        return logic === "ltl" ? path : { op: pick(["A", "E"] as const), operand: path };
      };
      return build(operators);
    });
}

/** Two or three small threads, which now and then share a step, read or inhibit: reductions have work to do here. */
export function concurrentNets(): fc.Arbitrary<Net> {
  const rare = fc.constantFrom(0, 0, 0, 0, 0, 0, 1, 2, 3, 4);
  const step = fc.record({ to: fc.nat(2), link: rare, other: fc.nat(8), otherTo: fc.nat(2) });
  const thread = fc.array(step, { minLength: 2, maxLength: 4 });
  return fc.array(thread, { minLength: 2, maxLength: 3 }).map((threads) => {
    const node = (id: string) => ({ id, origin: { id } });
    const places = Array.from({ length: threads.length * 3 }, (_, index) => ({
      ...node(`p${index}`),
      tokens: Number(index % 3 === 0),
    }));
    const steps = threads.flatMap((own, index) => own.map((one, at) => ({ ...one, base: index * 3, at })));
    const arcs = steps.flatMap(({ to, link, other, otherTo, base, at }, transition) => {
      const arc = (kind: Net["arcs"][number]["kind"], place: number) => ({ kind, place, transition, weight: 1 });
      const partner = other % places.length;
      const links = [
        [],
        [arc("input", partner), arc("output", partner)],
        [arc("input", partner), arc("output", partner - (partner % 3) + otherTo)],
        [arc("inhibitor", partner)],
        [arc("input", partner)],
      ];
      return [arc("input", base + (at % 3)), arc("output", base + (at < 2 ? at + 1 : to)), ...links[link]];
    });
    return { places, transitions: steps.map((_, index) => node(`t${index}`)), arcs, finalMarkings: [] };
  });
}
