import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseProc } from "../../../src/formats/proc/parse.js";
import { readProc } from "../../../src/formats/proc/read.js";
import { showExpression } from "../../../src/process/expression.js";
import { activitiesIn } from "../../../src/process/tree.js";

const example = (name: string) => readFileSync(`nets/${name}`, "utf8");
const bracketed = (expression: any): string => {
  if (expression.kind === "binary")
    return `(${bracketed(expression.left)} ${expression.operator} ${bracketed(expression.right)})`;
  return expression.kind === "unary"
    ? `(${expression.operator} ${bracketed(expression.operand)})`
    : showExpression(expression);
};

test.each(readdirSync("nets").filter((name) => name.endsWith(".proc")))(
  "%s reads the same with any line ends",
  (name) => {
    const program = parseProc(example(name));
    expect(program.processes[0].body.length).toBeGreaterThan(0);
    for (const ending of ["\r\n", "\r"]) expect(parseProc(example(name).replaceAll("\n", ending))).toEqual(program);
  },
);

test("keeps contracts, types and positions", () => {
  const { services, processes, types } = parseProc(example("vegan-restaurants.proc"));
  expect(types.map(({ name }) => name)).toEqual(["Location", "Restaurant", "Rating"]);
  expect(services[3]).toMatchObject({
    name: "validate",
    deterministic: true,
    trusted: false,
    requires: [{ name: "isVegan" }],
  });
  expect(showExpression(processes[0].ensures[0])).toBe("forall r in result: isVegan(r) and isGoodRating(validate(r))");
  expect(activitiesIn(processes[0].body).map(({ origin }) => origin)).toContainEqual({
    id: "20:7",
    name: "if not isGoodRating(y)",
    line: 20,
    column: 7,
  });
});

test("reads every kind of statement", () => {
  const [{ body }] = parseProc(`process P(a) {
    x, y = S(a) // a comment
    (x, y) = (y, x); \`Log it\`(x)
    while x < 3 invariant x >= 0 { x = x + 1 }
    if a { skip } else if x { return } else { mark m }
    parallel { send m(x, 1) to Q } and { receive n(y) from Q }
    choose { wait 2 hours } or { work 30 minutes..1 hour }
    pick { on n from Q {} after 1 week {} }
    return x, y
  }`).processes;
  expect(
    activitiesIn(body)
      .map(({ kind }) => kind)
      .join(" "),
  ).toBe("invoke assign invoke while assign if skip if return mark parallel send receive choose wait work pick return");
  expect(body[0].origin.name).toBe("x, y = S(a)");
  expect(activitiesIn(body)[15]).toMatchObject({ least: 1800, most: 3600 });
});

test.each([
  ["a or b and not c == d + e * -f", "(a or (b and (not (c == (d + (e * (- f)))))))"],
  ["a implies b implies c - d - e", "(a implies (b implies ((c - d) - e)))"],
  ["a => b ==> c -> d <=> e", "((a implies (b implies (c implies d))) iff e)"],
  ["x not in s union {1} && !P.y", "((not (x in (s union {1}))) and (not P.y))"],
  ["G (a implies F b U c)", "(G (a implies ((F b) U c)))"],
  ["len <= 2 days ^ [call] ^ [[p]]", "(((len <= 172800 seconds) ^ [call]) ^ [[p]])"],
])("%s groups as %s, also once it is printed", (text, grouped) => {
  const read = (formula: string) => parseProc(`assert p: ${formula}`).properties[0].formula;
  expect(bracketed(read(text))).toBe(grouped);
  expect(bracketed(read(showExpression(read(text))))).toBe(grouped);
});

test("G is a name outside properties", () => {
  expect(parseProc("process P(a) { guard G (a) }").processes[0].body).toMatchObject([
    { condition: { kind: "call", name: "G" } },
  ]);
});

test.each([
  ["proces P {}", 1, 1, /Did you mean "process"/],
  ["process P {\n  x = }", 2, 7, /Expected an expression, but found "}"/],
  ["process P(a) {\n  if a = 1 {} }", 2, 8, /To compare, write "=="/],
  ["process P(a) {\n  gaurd G(a) }", 2, 9, /Did you mean "guard"/],
  ["process P {\n  S()\n", 3, 1, /a statement or "}", but found the end of the file/],
  ["process P { wait 5 }", 1, 18, /needs a unit/],
  ['process P { x = "a }', 1, 17, /not closed/],
  ["service S\nservice S", 2, 9, /already declared on line 1/],
  ["process P(price) {\n  S(prize) }", 2, 5, /Nothing gives "prize" a value. Did you mean "price"/],
  ["process P { parallel { return } and {} }", 1, 24, /inside "parallel"/],
  ["process P {}\nprocess Q {}", 2, 9, /"Q" is a second one/],
])("%j is refused at %i:%i", (text, line, column, message) => {
  expect(() => readProc(text)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), site: { line, column } }),
  );
});

test.each(["x = (", "x = {", "if a { ", "x = f(", "x = forall y in "])("deep nesting of %j is refused", (text) => {
  const [head, rest] = text.startsWith("x") ? ["x = ", text.slice(4)] : ["", text];
  expect(() => readProc(`process P(a) { ${head}${rest.repeat(20_000)}`)).toThrow(/more than 250 levels/);
});

test.each(["a + ", "not ", "a."])("a long chain of %j is refused", (text) => {
  expect(() => readProc(`process P(a) { x = ${text.repeat(20_000)}a }`)).toThrow(/more than 250 levels/);
});

test("nesting just below the limit is read", () => {
  expect(
    readProc(`process P(a) { ${"if a { ".repeat(120)} x = ${"f(".repeat(120)}a${")".repeat(120)} ${"}".repeat(121)}`)
      .net.transitions,
  ).toHaveLength(361);
});
