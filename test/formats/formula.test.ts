import { expect, test } from "vitest";
import { MAX_FORMULA_DEPTH, parseFormula } from "../../src/formats/lola/formula.js";
import type { Formula } from "../../src/logic/formula.js";
import type { Net } from "../../src/net/net.js";
import { refusal } from "../support/models.js";

function netWith(ids: string[], names: Record<string, string> = {}): Net {
  const node = (id: string) => ({ id, origin: { id, name: names[id] } });
  const places = ids.map((id, index) => ({ ...node(id), tokens: index === 0 ? 1 : 0 }));
  return { places, transitions: [node("t"), node("u.1")], arcs: [], finalMarkings: [] };
}

const NET = netWith(["p", "q", "p-1", "A", "a#b", "in stock", "7", "ready"], {
  q: "Queue",
  A: "Twin",
  ready: "Twin",
  t: "Pay bill",
});

function shown(formula: Formula): string {
  if (formula.op === "atMost")
    return `${formula.sum.map(({ place, factor }) => `${factor}${NET.places[place].id}`).join("+")}<=${formula.bound}`;
  if (formula.op === "constant") return String(formula.value);
  if (formula.op === "fireable") return `fireable(${formula.transitions})`;
  if ("operands" in formula) return `(${formula.operands.map(shown).join(` ${formula.op} `)})`;
  if ("operand" in formula) return `${formula.op} ${shown(formula.operand)}`;
  return "left" in formula ? `(${shown(formula.left)} ${formula.op} ${shown(formula.right)})` : formula.op;
}

test.each([
  ["AG(p+q<=1)", "A G 1p+1q<=1"],
  ["FORMULA { why } EF p = 5;", "E F (1p<=5 and -1p<=-5)"],
  ["A G F FIREABLE(u.1)", "A G F fireable(1)"],
  ['ef fireable("Pay bill", u.1)', "E F fireable(0,1)"],
  ["EXPATH EVENTUALLY p > 0 AND DEADLOCK", "(E F -1p<=-1 and deadlock)"],
  ["REACHABLE p > 0 AND DEADLOCK", "E F (-1p<=-1 and deadlock)"],
  ["IMPOSSIBLE deadlock", "A G not deadlock"],
  ["E(p<1 && q<1 U DEADLOCK)", "E ((1p<=0 and 1q<=0) U deadlock)"],
  ["ALLPATH [FALSE RELEASE TRUE]", "A (false R true)"],
  ["!p<1 or q<1 and true", "(not 1p<=0 or (1q<=0 and true))"],
  ["p<1->q<1 -> FALSE", "(not (not 1p<=0 or 1q<=0) or false)"],
  ["TRUE <-> DEADLOCK", "((true and deadlock) or (not true and not deadlock))"],
  ["TRUE XOR DEADLOCK", "((true and not deadlock) or (not true and deadlock))"],
  ["p # 1", "(1p<=0 or -1p<=-2)"],
  ["2 * (p - q) - -3 <= q*2 - p", "3p+-4q<=-3"],
  ["(p + 1) <= (p)", "false"],
  ["p-1<=p - 1", "1p-1+-1p<=-1"],
  ["A G A < 1", "A G 1A<=0"],
  ['a#b + "in stock" + "7" + Queue <= 7', "1a#b+1in stock+17+1q<=7"],
])("reads %s", (text, expected) => {
  expect(shown(parseFormula(text, NET))).toBe(expected);
});

test("INITIAL fixes every place", () => {
  expect(shown(parseFormula("INITIAL", netWith(["p", "q"])))).toBe("((1p<=1 and -1p<=-1) and 1q<=0)");
});

test("long sums and chains stay flat", () => {
  const ids = Array.from({ length: 20_000 }, (_, index) => `p${index}`);
  const net = netWith(ids);
  expect(parseFormula(`${ids.join("+")}<=1`, net)).toHaveProperty("sum.length", ids.length);
  expect(parseFormula(ids.map((id) => `${id} < 1`).join(" AND "), net)).toHaveProperty("operands.length", ids.length);
});

test("points at an unknown place", async () => {
  expect(await refusal(() => parseFormula("EF\n (redy > 0)", NET, "f.task"))).toEqual({
    message: 'The net has no place "redy". Did you mean "ready"?',
    file: "f.task",
    line: 2,
    column: 3,
    element: "redy",
  });
});

test.each([
  ["", /text ends/],
  ["EF (p > 0", /Expected "\)"/],
  ["EF p", /Compare it/],
  ["p < q < 1", /number of tokens is needed/],
  ["p * q > 1", /multiplied/],
  ["EF 7 > 0", /in quotes/],
  ["Twin > 0", /Several places/],
  ["p > 99999999999999999", /too large/],
  ["9007199254740991 * 2 * p > 0", /too large/],
  ["MAX(p)", /MAX/],
  ["p < oo", /bounded/],
  ["(".repeat(MAX_FORMULA_DEPTH * 9), /nested/],
  ["NOT ".repeat(MAX_FORMULA_DEPTH * 9), /nested/],
  [`${"AG".repeat(MAX_FORMULA_DEPTH)} TRUE`, /nested/],
  [`TRUE${" <-> TRUE".repeat(40)}`, /parts/],
])("refuses bad formula %#", async (text, message) => {
  expect((await refusal(() => parseFormula(text, NET))).message).toMatch(message);
});
