import fc from "fast-check";
import { expect, test } from "vitest";
import { arcTexts, modelFrom, refusal } from "../support/models.js";
import * as x from "../support/symmetric.js";

const DECLARED = [
  x.namedSort("N", x.range(1, 4)),
  x.namedSort("Z", x.range(-3, 3)),
  x.namedSort("D", "<productsort/>"),
  x.enumeration("E", "a", "b", "c"),
  x.declare("n", "N"),
  x.declare("z", "Z"),
  x.declare("e", "E"),
];
const [n, z, e] = ["n", "z", "e"].map(x.variable);
const [a, b] = ["a", "b"].map(x.colour);
const one = x.number(1);

const read = async (nodes: string[], more: string[] = []) =>
  (await modelFrom("n.pnml", x.symmetricPnml([...DECLARED, ...more], nodes))).net;
const bindings = async (guard: string, more?: string[]) =>
  (await read([x.transition("t", guard)], more)).transitions.map(({ origin }) => origin.name);
const counter = (guard?: string) => [
  x.place("p", "N", x.integer(2, 1, 4)),
  x.transition("t", guard),
  x.arc("p", "t", n),
  x.arc("t", "p", x.op("addition", n, one)),
];
const operator = (id: string, parameters: string[], body: string) =>
  `<namedoperator id="${id}" name="${id}"><parameter>${parameters.map((one) => x.declare(one, "N")).join("")}</parameter><def>${body}</def></namedoperator>`;
const use = (id: string, ...terms: string[]) => x.op("useroperator", ...terms).replace(">", ` declaration="${id}">`);

test("a counter counts", async () => {
  const net = await read(counter(x.op("lt", n, x.number(4))));
  expect(arcTexts(net)).toEqual(["p.2>t.2", "t.2>p.3", "p.3>t.3", "t.3>p.4"]);
});

test("a binding that would put a number outside the place's range is named", async () => {
  expect(await refusal(() => read(counter()))).toMatchObject({
    message: expect.stringContaining('"t(n=4)" would put on "p" a number outside its range'),
    line: 3,
  });
});

test("a binding that would take a number outside the range cannot occur", async () => {
  const net = await read([x.place("p", "N", x.all("N")), x.transition("t"), x.arc("p", "t", z)]);
  expect(arcTexts(net)).toEqual(["p.1>t.1", "p.2>t.2", "p.3>t.3"]);
});

test("a guard may divide only where it rules out zero", async () => {
  const isTwo = x.op("equality", x.op("div", x.number(5), z), x.number(2));
  expect(await bindings(x.op("and", x.op("inequality", z, x.number(0)), isTwo))).toEqual(["t(z=2)"]);
  expect((await refusal(() => bindings(isTwo))).message).toMatch(/"t\(z=0\)" has a guard that divides by zero/);
});

test("guards with arithmetic allow the bindings that plain evaluation does", async () => {
  type Term = [xml: string, value: (n: number, z: number) => number];
  const results: Record<string, (left: number, right: number) => number> = {
    addition: (left, right) => left + right,
    subtraction: (left, right) => left - right,
    mult: (left, right) => left * right,
    div: (left, right) => Math.floor(left / right),
    mod: (left, right) => left - right * Math.floor(left / right),
    equality: (left, right) => +(left === right),
    inequality: (left, right) => +(left !== right),
    lt: (left, right) => +(left < right),
    geq: (left, right) => +(left >= right),
  };
  const joined = ([name, left, right]: [string, Term, Term]): Term => [
    x.op(name, left[0], right[0]),
    (...values) => results[name](left[1](...values), right[1](...values)),
  ];
  const nonzero = fc.constantFrom<Term>([n, (value) => value], [x.number(3), () => 3], [x.number(-2), () => -2]);
  const { term } = fc.letrec<{ term: Term }>((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(nonzero, fc.constant<Term>([z, (_, value) => value])),
      fc.tuple(fc.constantFrom("addition", "subtraction", "mult"), tie("term"), tie("term")).map(joined),
      fc.tuple(fc.constantFrom("div", "mod"), tie("term"), nonzero).map(joined),
    ),
  }));
  const guards = fc.tuple(fc.constantFrom("equality", "inequality", "lt", "geq"), term, term).map(joined);
  await fc.assert(
    fc.asyncProperty(guards, async ([xml, holds]) => {
      const expected = [1, 2, 3, 4].flatMap((first) =>
        [-3, -2, -1, 0, 1, 2, 3].flatMap((second) => (holds(first, second) ? `t(n=${first}, z=${second})` : [])),
      );
      const found = await bindings(x.op("and", x.op("equality", n, n), x.op("equality", z, z), xml));
      expect(found.sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a number of tokens may be calculated, and the empty product is the dot", async () => {
  const tokens = x.op("numberof", x.op("subtraction", n, x.number(2)), "<tuple/>");
  const net = await read([x.place("p", "D"), x.transition("t", x.op("gt", n, one)), x.arc("t", "p", tokens)]);
  expect(arcTexts(net)).toEqual(["t.3>p", "t.4>p*2"]);
});

test.each([
  [x.op("contains", x.op("add", a, b), e), ["t(e=a)", "t(e=b)"]],
  [x.op("contains", x.op("add", a, e), x.op("numberof", x.number(2), a)), ["t(e=a)"]],
  [x.op("equality", x.op("cardinality", x.op("subtract", x.op("add", a, b), e)), x.number(2)), ["t(e=c)"]],
  [x.op("equality", x.op("cardinalityof", x.op("add", a, b, b), e), x.number(2)), ["t(e=b)"]],
])("a guard counts tokens %#", async (guard, expected) => {
  expect(await bindings(guard)).toEqual(expected);
});

test("a net's own operators take arguments, and use each other", async () => {
  const [k, m] = ["k", "m"].map(x.variable);
  const own = [
    operator("sum", ["k", "m"], x.op("addition", k, m)),
    operator("three", [], x.number(3)),
    operator("more", ["k"], use("sum", use("three"), k)),
  ];
  expect(await bindings(x.op("equality", use("more", n), x.number(5)), own)).toEqual(["t(n=2)"]);
});

test("an operator that uses itself, or doubles without end, is refused", async () => {
  const refused = async (own: string[]) => (await refusal(() => bindings(use("f0"), own))).message;
  expect(await refused([operator("f0", [], use("f0"))])).toMatch(/uses itself/);
  const doubling = Array.from({ length: 40 }, (_, at) => {
    const next = at < 39 ? use(`f${at + 1}`) : a;
    return operator(`f${at}`, [], x.op("and", next, next));
  });
  expect(await refused(doubling)).toMatch(/over 100,000 parts/);
});

test("a place of the type pt-hlpng has its sort without a structure", async () => {
  const marking = `<hlinitialMarking><structure>${x.op("numberof", x.number(2), "<dotconstant/>")}</structure></hlinitialMarking>`;
  const { places } = await read([`<place id="p"><type><text>Dot</text><dot/></type>${marking}</place>`]);
  expect(places).toMatchObject([{ id: "p", tokens: 2 }]);
});
