import fc from "fast-check";
import { expect, test } from "vitest";
import { arcTexts, modelFrom } from "../../support/models.js";
import * as x from "../../support/symmetric.js";

// Each random term comes with its PNML and with its meaning, so the naive unfolding shares no code with the real one.
type Values = Record<string, string>;
type Term<T> = { xml: string; of: (values: Values) => T };

const COLOURS = { E: ["a", "b", "c"], N: ["2", "3", "4", "5"], B: ["false", "true"] };
type Basic = keyof typeof COLOURS;
const SORTS: Record<string, Basic[]> = { E: ["E"], N: ["N"], B: ["B"], EN: ["E", "N"], EE: ["E", "E"] };
const VARIABLES: Record<string, Basic> = { e: "E", f: "E", m: "N", n: "N", v: "B" };
const DECLARATIONS = [
  x.product("EN", "E", "N"),
  x.product("EE", "E", "E"),
  x.enumeration("E", ...COLOURS.E),
  x.namedSort("N", x.range(2, 5)),
  x.namedSort("B", "<bool/>"),
  x.partition("P", "E", { ends: ["a", "c"], middle: ["b"] }),
  ...Object.entries(VARIABLES).map(([id, sort]) => x.declare(id, sort)),
];

const tuples = (lists: string[][]) =>
  lists.reduce((heads, list) => heads.flatMap((head) => list.map((item) => (head ? `${head}.${item}` : item))), [""]);
const coloursOf = (sort: string) => tuples(SORTS[sort].map((basic) => COLOURS[basic]));

function randomNet(pick: (count: number) => number) {
  const oneOf = <T>(items: readonly T[]) => items[pick(items.length)];
  const scalar = (sort: Basic, used?: Set<string>): Term<string> => {
    const colours = COLOURS[sort];
    if (sort !== "B" && pick(4) === 0) {
      const [name, by] = oneOf([
        ["successor", 1],
        ["predecessor", colours.length - 1],
      ] as const);
      const inner = scalar(sort, used);
      return { xml: x.op(name, inner.xml), of: (v) => colours[(colours.indexOf(inner.of(v)) + by) % colours.length] };
    }
    if (used && sort === "B" && pick(3) === 0) {
      const inner = guard(used, 0);
      return { xml: inner.xml, of: (v) => String(inner.of(v)) };
    }
    if (used && pick(4) > 0) {
      const id = oneOf(Object.keys(VARIABLES).filter((name) => VARIABLES[name] === sort));
      used.add(id);
      return { xml: x.variable(id), of: (v) => v[id] };
    }
    const c = oneOf(colours);
    return { xml: { E: x.colour(c), N: x.integer(+c, 2, 5), B: `<booleanconstant value="${c}"/>` }[sort], of: () => c };
  };
  const guard = (used: Set<string>, depth: number): Term<boolean> => {
    const kind = pick(depth > 0 ? 9 : 4);
    if (kind === 0) {
      const [left, right] = [scalar("E", used), scalar("E", used)];
      const [l, r] = [left, right].map(
        ({ xml }) => `<partitionelementof refpartition="P"><subterm>${xml}</subterm></partitionelementof>`,
      );
      return { xml: x.op("ltp", l, r), of: (v) => left.of(v) !== "b" && right.of(v) === "b" };
    }
    if (kind < 4) {
      const sort = oneOf(["E", "N", "E", "N", "B"] as const);
      const [left, right] = [scalar(sort, used), scalar(sort, used)];
      const [name, signs] = oneOf(
        Object.entries({
          equality: "=",
          inequality: "<>",
          lessthan: "<",
          lessthanorequal: "<=",
          greaterthan: ">",
          greaterthanorequal: ">=",
        }),
      );
      const sign = (v: Values) => "<=>"[Math.sign(left.of(v).localeCompare(right.of(v))) + 1];
      return { xml: x.op(name, left.xml, right.xml), of: (v) => signs.includes(sign(v)) };
    }
    const a = guard(used, depth - 1);
    if (kind === 4) return { xml: x.op("not", a.xml), of: (v) => !a.of(v) };
    const b = guard(used, depth - 1);
    if (kind === 5) return { xml: x.op("imply", a.xml, b.xml), of: (v) => !a.of(v) || b.of(v) };
    if (kind === 6) return { xml: x.op("and", a.xml, b.xml), of: (v) => a.of(v) && b.of(v) };
    return { xml: x.op("or", a.xml, b.xml), of: (v) => a.of(v) || b.of(v) };
  };
  const bag = (sort: string, depth: number, used?: Set<string>): Term<string[]> => {
    const kind = pick(depth > 0 ? 14 : 8);
    if (kind === 0) return { xml: x.all(sort), of: () => coloursOf(sort) };
    if (kind === 1 && sort === "E") return { xml: x.colour("ends"), of: () => ["a", "c"] };
    if (kind < 8) {
      if (SORTS[sort].length > 1) {
        const parts = SORTS[sort].map((basic) => bag(basic, Math.min(depth, pick(2)), used));
        return { xml: x.op("tuple", ...parts.map(({ xml }) => xml)), of: (v) => tuples(parts.map(({ of }) => of(v))) };
      }
      const one = scalar(SORTS[sort][0], used);
      return { xml: one.xml, of: (v) => [one.of(v)] };
    }
    const a = bag(sort, depth - 1, used);
    if (kind < 10) {
      const count = pick(3);
      const xml = x.op(oneOf(["numberof", "scalarproduct"]), x.number(count), a.xml);
      return { xml, of: (v) => a.of(v).flatMap((token) => Array(count).fill(token)) };
    }
    const b = bag(sort, depth - 1, used);
    if (kind < 13) return { xml: x.op("add", a.xml, b.xml), of: (v) => [...a.of(v), ...b.of(v)] };
    const without = (rest: string[], token: string) => rest.filter((_, at) => at !== rest.indexOf(token));
    return { xml: x.op("subtract", a.xml, b.xml), of: (v) => b.of(v).reduce(without, a.of(v)) };
  };

  const places = ["p", "q", "r"].map((id) => {
    const sort = oneOf(Object.keys(SORTS));
    return { id, sort, marking: pick(4) > 0 ? bag(sort, 2) : undefined };
  });
  const transitions = ["t", "u", "w"].map((id) => {
    const used = new Set<string>();
    const arcs = places.flatMap((place) =>
      [true, false]
        .filter(() => pick(2))
        .map((isInput) => ({ place: place.id, isInput, bag: bag(place.sort, 1, used) })),
    );
    return { id, arcs, guard: pick(3) > 0 ? guard(used, 2) : undefined, used };
  });
  return { places, transitions };
}

/** Every binding that passes its guard, then without those that need a colour which no such binding can bring. */
function naiveUnfolding({ places, transitions }: ReturnType<typeof randomNet>) {
  const bindings = transitions.flatMap(({ id, arcs, guard, used }) =>
    tuples([...used].map((name) => COLOURS[VARIABLES[name]])).flatMap((tuple) => {
      const values = Object.fromEntries([...used].map((name, at) => [name, tuple.split(".")[at]]));
      const tokens = (isInput: boolean) =>
        arcs
          .filter((arc) => arc.isInput === isInput)
          .flatMap(({ place, bag }) => bag.of(values).map((c) => `${place}.${c}`));
      return guard?.of(values) === false
        ? []
        : { id: tuple ? `${id}.${tuple}` : id, takes: tokens(true), puts: tokens(false) };
    }),
  );
  const initial = places.flatMap(({ id, marking }) => marking?.of({}).map((colour) => `${id}.${colour}`) ?? []);
  const held = new Set(initial);
  const possible = () => bindings.filter(({ takes }) => takes.every((token) => held.has(token)));
  for (let size = -1; size < held.size;) {
    size = held.size;
    for (const { puts } of possible()) for (const token of puts) held.add(token);
  }
  const count = (tokens: string[], token: string) => tokens.filter((other) => other === token).length;
  const weighted = (tokens: string[], ends: (token: string) => string) =>
    [...new Set(tokens)].map((token) => ends(token) + (count(tokens, token) > 1 ? `*${count(tokens, token)}` : ""));
  return {
    places: [...held].map((token) => `${token}=${count(initial, token)}`).sort(),
    transitions: possible()
      .map(({ id }) => id)
      .sort(),
    arcs: possible()
      .flatMap(({ id, takes, puts }) => [
        ...weighted(takes, (p) => `${p}>${id}`),
        ...weighted(puts, (p) => `${id}>${p}`),
      ])
      .sort(),
  };
}

test("the unfolding is the naive one without what is impossible", async () => {
  let bindings = 0;
  const property = fc.asyncProperty(fc.infiniteStream(fc.noBias(fc.nat(1e6))), async (numbers) => {
    const drawn = randomNet((count) => numbers.next().value % count);
    const pnml = x.symmetricPnml(DECLARATIONS, [
      ...drawn.places.map(({ id, sort, marking }) => x.place(id, sort, marking?.xml)),
      ...drawn.transitions.flatMap(({ id, guard, arcs }) => [
        x.transition(id, guard?.xml),
        ...arcs.map(({ place, isInput, bag }) => (isInput ? x.arc(place, id, bag.xml) : x.arc(id, place, bag.xml))),
      ]),
    ]);
    const { net } = await modelFrom("n.pnml", pnml);
    bindings += net.transitions.length;
    expect({
      places: net.places.map(({ id, tokens }) => `${id}=${tokens}`).sort(),
      transitions: net.transitions.map(({ id }) => id).sort(),
      arcs: arcTexts(net).sort(),
    }).toEqual(naiveUnfolding(drawn));
  });
  await fc.assert(property, { seed: 6, numRuns: 400 });
  expect(bindings).toBeGreaterThan(4000);
}, 30_000);
