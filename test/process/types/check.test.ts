import { expect, test } from "vitest";
import { parseProc } from "../../../src/formats/proc/parse.js";
import { showSort } from "../../../src/process/smt-expression.js";
import { checkTypes } from "../../../src/process/types/check.js";

const HEAD = `type Order service price(o: Order): Int deterministic service fetch(): Set<Order>
process P(order: Order): Int {
`;

function typed(text: string) {
  const program = parseProc(text);
  return checkTypes(program, program.processes[0]);
}

test("infers what is not declared", () => {
  const { variables } = typed(
    `${HEAD} a = {}; n = 0; foreach o in fetch() { a = a union {o}; n = n + price(o) / 2 } return 1 }`,
  );
  expect([...variables].map(([name, sort]) => `${name}: ${showSort(sort)}`)).toEqual([
    "order: Order",
    "a: Set<Order>",
    "n: Real",
    "o: Order",
  ]);
});

test.each([
  [`${HEAD}return price(ordre) }`, 3, 'Did you mean "order"?'],
  [`${HEAD}\nn = prise(order) }`, 4, 'There is no service "prise". Did you mean "price"?'],
  [`${HEAD}n = price(1) }`, 3, '"1" has the type Int, but "o" of "price" needs Order.'],
  [`${HEAD}n = price() }`, 3, '"price" takes 1 argument, but gets 0.'],
  [`${HEAD}if price(order) { } }`, 3, '"if" needs Bool'],
  [`${HEAD}foreach o in order { } }`, 3, '"foreach" needs a set'],
  [`${HEAD}a = fetch()\na = a union order }`, 4, '"union" needs a set'],
  [`${HEAD}a = fetch()\na = a union {1} }`, 4, "has the type Set<Int>"],
  [`${HEAD}n = 1\nn = order }`, 4, '"n" has the type Int, but gets a value of the type Order.'],
  [`${HEAD}return order }`, 3, 'the result of "P" needs Int'],
  [`${HEAD}return 1 / 2 }`, 3, "has the type Real"],
  [`${HEAD}n = m\nm = 1 }`, 3, '"m" has no value here'],
  [`${HEAD}n = 1\nn = null }`, 4, "can be null"],
  [`${HEAD}a = {}\na = {a} }`, 4, "has the type"],
  [`${HEAD}n = 1 parallel { n = 2 } and {\nm = n } }`, 4, "branches that race"],
  ["type A type B process P(b: B): Set<A> { s = {}\ns = s union {b}\nreturn s }", 2, "has the type Set<B>"],
  ["type Order\nprocess P(o: Ordr) { }", 2, 'There is no type "Ordr". Did you mean "Order"?'],
  ["service f(): Int\nprocess P(): Int\n ensures result == f() { return f() }", 3, 'add "deterministic" on line 1'],
  ["service p(n: Int): Bool\nprocess P() { a = forall n in {1}: p(n) }", 2, 'add "deterministic" on line 1'],
  [
    "service on(n: Int): Bool\nservice start(n: Int)\n ensures on(n)\nprocess P() { start(1) }",
    3,
    'add "deterministic" on line 1',
  ],
  ["service f(n: Int): Int\n requires result > 0\nprocess P() { }", 2, '"result" has no value here'],
  ["process P(): Int\n ensures result + 1 { return 1 }", 2, "a contract needs Bool"],
])("refuses %s", (text, line, message) => {
  expect(() => typed(text)).toThrow(
    expect.objectContaining({ site: expect.objectContaining({ line }), message: expect.stringContaining(message) }),
  );
});
