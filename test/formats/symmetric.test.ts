import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check, convert } from "../../src/index.js";
import { arcTexts, modelFrom, refusal } from "../support/models.js";
import * as x from "../support/symmetric.js";

const SMALL = [
  x.enumeration("E", "a", "b", "c"),
  x.product("EE", "E", "E"),
  x.namedSort("D", "<dot/>"),
  x.namedSort("N", x.range(1, 3)),
  x.declare("e", "E"),
  x.declare("pair", "EE"),
];
const HUGE = [x.namedSort("N", x.range(1, 1e9)), ...["k", "m", "n"].map((id) => x.declare(id, "N"))];
const [e, k, m, n] = ["e", "k", "m", "n"].map(x.variable);
const [a, b] = ["a", "b"].map(x.colour);

const source = (nodes: string[], declarations = SMALL) => ({
  name: "n.pnml",
  content: x.symmetricPnml(declarations, nodes),
});
const read = async (nodes: string[], declarations?: string[]) =>
  (await modelFrom("n.pnml", source(nodes, declarations).content)).net;

test("a node of the unfolding keeps its origin and shows its colours", async () => {
  const net = await read([
    x.place("p", "EE", x.op("tuple", a, b)),
    x.transition("t"),
    x.arc("p", "t", x.variable("pair")),
  ]);
  expect(net.places).toMatchObject([{ id: "p.a.b", origin: { id: "p", name: "p(a, b)", line: 2 }, tokens: 1 }]);
  expect(net.transitions).toMatchObject([{ id: "t.a.b", origin: { id: "t", name: "t(pair=(a, b))", line: 3 } }]);
});

test("ids stay distinct when the file's own have dots", async () => {
  const { places } = await read([x.place("p", "E", a), x.place("p.a", "D", "<dotconstant/>")]);
  expect(places.map(({ id }) => id)).toEqual(["p..a", "p.a"]);
});

test("a place of one colour takes plain labels and inhibitor arcs", async () => {
  const net = await read([
    '<place id="p"><initialMarking><text>2</text></initialMarking></place>',
    x.place("q", "D"),
    x.transition("t"),
    x.arc("p", "t", x.op("numberof", x.number(3), "<dotconstant/>"), "inhibitor"),
    x.arc("t", "q"),
  ]);
  expect(arcTexts(net)).toEqual(["p!t*3", "t>q"]);
  expect(net.places.map(({ tokens }) => tokens)).toEqual([2, 0]);
});

test("guards are solved, not tried on every product", async () => {
  const near = x.op("or", x.op("equality", x.op("successor", m), k), x.op("equality", m, x.op("successor", k)));
  const guard = x.op("and", near, x.op("lessthan", n, x.number(2)));
  const net = await read([x.place("p", "N", x.integer(1, 1, 1e9)), x.transition("t", guard), x.arc("p", "t", k)], HUGE);
  expect(net.transitions.map(({ id }) => id)).toEqual(["t.1.2.1", "t.1.1000000000.1"]);
});

test.each([
  ["memory", { memory: 20 }, [x.place("p", "N", x.all("N"))]],
  ["memory", { memory: 20 }, [x.place("p", "N"), x.transition("t"), x.arc("t", "p", k)]],
  ["time", { timeout: 0.1 }, [x.transition("t", x.op("and", x.op("lessthan", k, m), x.op("lessthan", m, k)))]],
])("an unfolding that passes the %s ends as unknown", async (stoppedBy, options, nodes) => {
  expect(await check(source(nodes, HUGE), options)).toMatchObject({ verdict: "unknown", stoppedBy });
});

test.each([
  ['<place id="p"><type><structure><string/></structure></type></place>', /the sort <string>/],
  [x.place("p", "Ee"), /sort "Ee" is not declared. Did you mean "EE"/],
  [x.place("p", "E", x.op("sucessor", a)), /operator <sucessor>.*Did you mean "successor"/],
  [x.place("p", "E", x.colour("z")), /colour "z" is not declared/],
  [x.place("p", "E", e), /uses the variable "e"/],
  [x.place("p", "N", a), /sort "E", but the place needs "1..3"/],
  [x.place("p", "N", x.integer(4, 1, 9)), /4 lies outside the range 1..3/],
  [x.place("p", "EE", a), /have 1 part/],
  [x.place("p", "E", x.op("tuple", a, b)), /more parts/],
  [x.place("p", "E", x.op("numberof", x.number(-1), a)), /cannot be negative/],
  [x.transition("p", e), /a condition is needed/],
  [x.transition("p", x.op("equality", e)), /takes 2 operands, but has 1/],
  [x.transition("p", x.op("equality", e, x.integer(1, 1, 3))), /two sorts/],
  [x.transition("p", x.op("listlength", a)), /operator <listlength>/],
])("refuses %s", async (node, message) => {
  expect(await refusal(() => read([node]))).toMatchObject({
    message: expect.stringMatching(message),
    line: 2,
    element: "p",
  });
});

test.each([
  [[x.product("S", "S", "S")], /in terms of itself/],
  [[x.namedSort("S", x.range(2, 1))], /no colours/],
  [[...SMALL, x.partition("S", "E", { one: ["a", "b"] })], /lacks "c"/],
])("refuses the declarations %s", async (declarations, message) => {
  expect((await refusal(() => read([x.place("p", "S")], declarations))).message).toMatch(message);
});

test.each([
  [undefined, "normal", /no <hlinscription>/],
  [e, "inhibitor", /does not support at a place of several colours/],
])("refuses an arc with %s of the type %s", async (term, type, message) => {
  const nodes = [x.place("p", "E"), x.transition("t"), x.arc("p", "t", term, type)];
  expect((await refusal(() => read(nodes))).message).toMatch(message);
});

const flow = (start: string, guard: string, ...more: string[]) =>
  source([
    x.place("i", "E", start),
    x.place("p", "E"),
    x.place("o", "E"),
    x.transition("t"),
    x.transition("u", guard),
    ...[
      ["i", "t"],
      ["t", "p"],
      ["p", "u"],
      ["u", "o"],
    ].map(([from, to]) => x.arc(from, to, e)),
    ...more,
  ]);
const isA = x.op("equality", e, a);

test("a colour that no binding takes is stuck, not at an end", async () => {
  expect(await check(flow(x.op("add", a, b), isA), { property: "deadlock" })).toMatchObject({
    verdict: "violated",
    findings: [{ marking: { p: 1, o: 1 }, bindings: expect.arrayContaining(["t.b", "u.a"]) }],
  });
});

test("a transition is dead only if all its bindings are", async () => {
  expect(await check(flow(a, isA))).toMatchObject({ property: "soundness", verdict: "holds" });
  expect(await check(flow(a, isA, x.transition("w"), x.arc("p", "w", b), x.arc("w", "o", b)))).toMatchObject({
    findings: [{ kind: "dead-transition", elements: ["w"] }],
  });
});

test("safeness counts all colours of a place together", async () => {
  expect(await check(flow(a, isA), { property: "safe" })).toMatchObject({ verdict: "holds" });
  expect(await check(flow(x.op("add", a, b), isA), { property: "safe" })).toMatchObject({ verdict: "violated" });
});

test.each([
  ["EF p = 2", "holds"],
  ["EF o = 2", "violated"],
  ["EF (p.b = 1 AND NOT FIREABLE(u, t))", "holds"],
  ["AG (p.a = 1 -> FIREABLE(u))", "holds"],
])("%s %s", async (formula, verdict) => {
  expect(await check(flow(x.op("add", a, b), isA), { formula })).toMatchObject({ verdict });
});

test("convert writes the unfolding", async () => {
  const file = "nets/philosophers.pnml";
  const { content }: any = await convert(file, { to: "pnml", unfold: true });
  const [written, drawn] = [await modelFrom("u.pnml", content), await modelFrom(file, readFileSync(file))];
  expect(arcTexts(written.net)).toEqual(arcTexts(drawn.net));
  expect(written.net.transitions).toHaveLength(9);
});
