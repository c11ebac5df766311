import { describe, expect, it } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { parseProc } from "../../src/formats/proc/parse.js";
import { sortOfType, toSmt } from "../../src/process/smt-expression.js";
import type { SmtModel } from "../../src/solver/smt-model.js";
import { Rational } from "../../src/solver/smt-rational.js";
import * as smt from "../../src/solver/smt-term.js";
import { Solver, withSolver } from "../../src/solver/smt.js";

const THING = smt.opaqueSort("a |thing)");
const SORTS = { x: smt.INT, y: smt.INT, z: smt.INT, r: smt.REAL, s: smt.STRING, t: THING, all: smt.setSort(THING) };

function formula(text: string) {
  const [expression] = parseProc(`assume ${text}`).assumptions;
  return toSmt(expression, { variable: ({ name }) => smt.unknown(name, SORTS[name as "x"]) }, smt.BOOL);
}
const solve = (term: smt.SmtTerm) => withSolver(new Budget(), (solver) => solver.solve(term));

describe("the solver", () => {
  it.each([
    "x > y and 3 * r == 1 and x % 3 == -2",
    'f(x) == "é\\"\\\\u{41}" and s + "b" > "ab" and s < "b"',
    "t in all and (forall u in all: good(u)) and not (all subset {t})",
    "x in {1, 2} minus {1} and x / 4 == r and r / 0 == 7",
  ])("gives a model of %s that we can confirm", async (text) => {
    expect(((await solve(formula(text))) as SmtModel).holds(formula(text))).toBe(true);
  });

  it("keeps names and strings as text", async () => {
    const hostile = '|) (assert false) ; "\\\n';
    const name = smt.unknown(hostile, smt.STRING);
    expect(((await solve(smt.equal(name, smt.string(hostile)))) as SmtModel).plain(name)).toBe(hostile);
  });

  it("lists sets, and keeps large numbers exact", async () => {
    const x = smt.unknown("x", smt.INT);
    const model = (await solve(smt.and([formula("all == {t}"), smt.equal(x, smt.numeral(2n ** 63n))]))) as SmtModel;
    expect(model.plain(smt.unknown("all", SORTS.all))).toEqual([model.plain(smt.unknown("t", THING))]);
    expect(model.plain(x)).toBe("9223372036854775808");
  });

  it("pushes, pops and finds a least conflict", async () => {
    await withSolver(new Budget(), async (solver) => {
      solver.push();
      solver.assert(formula("x > 5"));
      expect(await solver.conflict(["y > 0", "y > x", "s == s", "y < 3"].map(formula))).toEqual([1, 3]);
      solver.pop();
      expect(await solver.conflict(["y > x", "y < 3"].map(formula))).toBeUndefined();
    });
  });

  it("eliminates quantifiers", async () => {
    await withSolver(new Budget(), async (solver) => {
      const result = await solver.eliminate(formula("exists k: Int: x < k and k < y"));
      expect(await solver.satisfiable(smt.not(smt.equal(result!, formula("x + 2 <= y"))))).toBe("unsat");
    });
  });

  it("gives up past its effort, stops on a signal, and goes on afterwards", async () => {
    const hard = formula("x * x * x + y * y * y + z * z * z == 33");
    const patient = new Solver(new Budget());
    patient.assert(formula("r > 1"));
    expect(await patient.satisfiable(hard, 1000)).toBe("unknown");
    const stopped = new Solver(new Budget({ signal: AbortSignal.timeout(200) }), 2 ** 31);
    await expect(stopped.satisfiable(hard)).rejects.toMatchObject({ stoppedBy: "signal" });
    expect(await patient.satisfiable(formula("r < 0"))).toBe("unsat");
  });

  it("gives a model although another task's timeout has ended the thread since the check", async () => {
    const patient = new Solver(new Budget());
    patient.assert(formula("x == 7"));
    expect(await patient.check()).toBe("sat");
    const hasty = new Solver(new Budget({ timeout: 0.1 }), 2 ** 31);
    await expect(hasty.satisfiable(formula("x * x * x + y * y * y + z * z * z == 33"))).rejects.toMatchObject({
      stoppedBy: "time",
    });
    expect((await patient.model()).holds(formula("x == 7"))).toBe(true);
  });

  it("computes with no number that would take minutes", () => {
    let number = new Rational(3n);
    expect(() => {
      for (let round = 0; round < 40; round++) number = number.times(number);
    }).toThrow("digits");
    expect([new Rational(-3n, 40n), new Rational(1n, 3n), new Rational(25n, 2n)].join()).toBe("-0.075,1/3,12.5");
  });

  it("points at a part of the wrong type", () => {
    expect(() => formula('x > 1 and x == "a"')).toThrow('""a"" has the type String, but Int is needed here.');
    expect(sortOfType({ name: "Set", args: [{ name: "Int", args: [] }] })).toEqual(smt.setSort(smt.INT));
  });
});
