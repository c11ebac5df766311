import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { Random } from "../../src/core/random.js";
import { parseProc } from "../../src/formats/proc/parse.js";
import { Verifier } from "../../src/localize/verify.js";
import { checkTypes } from "../../src/process/types/check.js";
import { withSolver } from "../../src/solver/smt.js";

// Each piece of a random process comes as text and as JavaScript, which runs it on three values.
type Piece = [proc: string, script: string];

const ITEMS: Piece[] = [
  ["x", "x"],
  ["y", "y"],
  ["f(y)", "f[y]"],
];
const CLAIMS: Piece[] = [
  ["forall r in a: p(r)", "all(a, (r) => p[r])"],
  ["forall r in a: q(r)", "all(a, (r) => q[r])"],
  ["forall r in b: p(r) or q(r)", "all(b, (r) => p[r] || q[r])"],
  ["a subset s", "(a & ~s) === 0"],
  ["b subset s", "(b & ~s) === 0"],
  ["s subset a union b", "(s & ~(a | b)) === 0"],
  ["a intersect b == {}", "(a & b) === 0"],
  ["forall r in s: p(r) implies r in a", "all(s, (r) => !p[r] || has(a, r))"],
  ["flag implies exists r in s: p(r)", "!flag || !all(s, (r) => !p[r])"],
  ["not flag implies forall r in s: not p(r)", "flag || all(s, (r) => !p[r])"],
  ["y == x or y in s", "y === x || has(s, y)"],
  ["flag implies p(y)", "!flag || p[y]"],
  ["n >= 0", "n >= 0"],
  ["n <= 1", "n <= 1"],
  ["forall r in a: forall t in a: r == t", "(a & (a - 1)) === 0"],
];

function randomBlock(random: Random, depth: number, items: Piece[]): Piece {
  const pick = <T>(list: T[]): T => list[random.below(list.length)];
  const pieces = Array.from({ length: 1 + random.below(2) }, (): Piece => {
    const [[item, value], set] = [pick(items), pick(["a", "a", "b"])];
    const [test, check] = pick<Piece>([
      [`p(${item})`, `p[${value}]`],
      [`p(${item})`, `p[${value}]`],
      [`not q(${item})`, `!q[${value}]`],
      [`${item} not in ${set}`, `!has(${set}, ${value})`],
      ["flag", "flag"],
      ["n < 1", "n < 1"],
    ]);
    const kind = depth === 0 ? 6 : random.below(depth > 2 ? 4 : 9);
    if (kind < 4)
      return pick<Piece>([
        [`${set} = ${set} union {${item}}`, `${set} |= 1 << ${value}`],
        [`${set} = ${set} union {${item}}`, `${set} |= 1 << ${value}`],
        [`${set} = ${set} minus {${item}}`, `${set} &= ~(1 << ${value})`],
        [`${set} = {${item}}`, `${set} = 1 << ${value}`],
        ["b = b union a", "b |= a"],
        [`y = ${item}`, `y = ${value}`],
        [`if p(${item}) { y = g(${item}) }`, `if (p[${value}]) y = g(${value})`],
        ["flag = true", "flag = true"],
        [`flag = ${test}`, `flag = ${check}`],
        ["n = n + 1", "n++"],
        [`if ${test} { return }`, `if (${check}) return`],
      ]);
    const own: Piece = [`z${depth}`, `z${depth}`];
    if (kind === 6) {
      const [range, [body, script]] = [
        pick(["s", "s", "s", "a"]),
        randomBlock(random, depth + 1, [own, own, own, ...items]),
      ];
      return [`foreach ${own[0]} in ${range} { ${body} }`, `for (const ${own[0]} of shuffled(${range})) { ${script} }`];
    }
    const [[body, script], [other, otherScript]] = [0, 1].map(() => randomBlock(random, depth + 1, items));
    if (kind === 7)
      return [`if ${test} { ${body} } else { ${other} }`, `if (${check}) { ${script} } else { ${otherScript} }`];
    if (kind === 8 && depth > 1) return [`while n < 2 { n = n + 1; ${body} }`, `while (n < 2) { n++; ${script} }`];
    return [`if ${test} { ${body} }`, `if (${check}) { ${script} }`];
  });
  return [pieces.map(([proc]) => proc).join("\n"), pieces.map(([, script]) => script).join(";\n")];
}

function breaksSomewhere(script: string, claim: string, random: Random): boolean {
  const has = (set: number, item: number) => ((set >> item) & 1) === 1;
  const members = (set: number) => [0, 1, 2].filter((item) => has(set, item));
  const all = (set: number, passes: (item: number) => boolean) => members(set).every(passes);
  const shuffled = (set: number) => members(set).sort(() => random.below(3) - 1);
  const run = new Function(
    "{ has, all, shuffled, s, x, p, q, f, g }",
    `let a = 0, b = 0, y = x, flag = false, n = 0; (() => { ${script} })(); return ${claim};`,
  );
  for (let trial = 0; trial < 1500; trial++) {
    const [p, q] = [0, 1].map(() => [0, 1, 2].map(() => random.below(2) === 1));
    const answers = [0, 1, 2].filter((item) => q[item]);
    const g = () => answers[random.below(answers.length)];
    const f = [0, 1, 2].map(() => random.below(3));
    if (answers.length > 0 && !run({ has, all, shuffled, s: random.below(8), x: random.below(3), p, q, f, g }))
      return true;
  }
  return false;
}

test("no process that fails on a small instance is proved, and most others are", { timeout: 600_000 }, async () => {
  const tally = { holds: 0, violated: 0, unknown: 0 };
  const budget = new Budget();
  await withSolver(budget, async (solver) => {
    for (let seed = 0; seed < Number(process.env.WHYNET_RUNS ?? 12); seed++) {
      const random = new Random(seed);
      const [body, script] = randomBlock(random, 0, ITEMS);
      for (const [claim, check] of CLAIMS.filter(() => random.below(3) === 0)) {
        const text = `type T
          service p(t: T): Bool deterministic
          service q(t: T): Bool deterministic
          service f(t: T): T deterministic
          service g(t: T): T requires p(t) ensures q(result)
          process P(s: Set<T>, x: T) ensures ${claim} { a = s minus s; b = a; y = x; flag = false; n = 0\n${body} }`;
        const program = parseProc(text);
        const { verdict } = await new Verifier(solver, budget).verify(checkTypes(program, program.processes[0]));
        tally[verdict]++;
        if (verdict === "holds") expect(breaksSomewhere(script, check, random), text).toBe(false);
      }
    }
  });
  expect(tally.holds).toBeGreaterThan(4 * tally.unknown);
  expect(tally.violated).toBeGreaterThan(0);
  if (process.env.WHYNET_RUNS) console.log(tally);
});
