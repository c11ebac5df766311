import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { type ComposeResult } from "../../src/index.js";
import {
  composed,
  plainFaults,
  plainRuns,
  plainStates,
  randomComposition,
  reachableFrom,
  type Automata,
  type PlainState,
} from "../support/compositions.js";

const MODELS = ["synchronous", "ordered", "pairwise", "unordered"];
const DAY = 86_400;
/** `WHYNET_ROUNDS=20` makes a long run of these tests. */
const ROUNDS = Number(process.env.WHYNET_ROUNDS ?? 1);

function seeded(name: string, cases: number, check: (random: Random, seed: number) => Promise<void>): void {
  test(name, { timeout: 60_000 * ROUNDS }, async () => {
    for (let seed = 1; seed <= cases * ROUNDS; seed++) await check(new Random(seed * 7919), seed);
  });
}

function kindsOf({ findings }: ComposeResult): string[] {
  return [...new Set(findings.map(({ kind }) => kind))].sort();
}

seeded("faults and adequacy are those of a plain search that ticks", 50, async (random, seed) => {
  const sample = randomComposition(random, { timed: seed % 2 === 0, loops: seed % 3 === 0 });
  const bound = [undefined, undefined, 1, 2][random.below(4)];
  for (const communication of MODELS) {
    const options = { communication, bound: communication === "synchronous" ? undefined : bound };
    const states = plainStates(sample, communication, options.bound, 1500);
    const result = await composed(sample.text, options);
    const context = `${JSON.stringify(options)}\n${sample.text}`;
    if (states === undefined) {
      const grows = sample.text.includes("while") && options.bound === undefined && communication !== "synchronous";
      if (!grows) expect(result.communication!.bounded, context).toBe(true);
      continue;
    }
    expect(kindsOf(result), context).toEqual(plainFaults(states));
    expect(result.communication, context).toMatchObject({
      adequate: !states.some(({ misses }) => misses),
      bounded: true,
    });
  }
});

seeded("the chosen model has the runs and deadlocks of the most general one", 60, async (random, seed) => {
  const sample = randomComposition(random, { timed: seed % 3 === 0, loops: seed % 4 === 0 });
  const general = plainStates(sample, "unordered", Infinity, 1500);
  if (general === undefined) return;
  const { communication } = await composed(sample.text);
  expect(communication!.adequate).toBe(true);
  expect(plainRuns(plainStates(sample, communication!.model)!, 7), sample.text).toEqual(plainRuns(general, 7));
  for (const simpler of MODELS.slice(0, MODELS.indexOf(communication!.model)))
    expect(
      plainStates(sample, simpler)!.some(({ misses }) => misses),
      sample.text,
    ).toBe(true);
});

const FORMULAS = [
  "G (p implies F q)",
  "F (q and done(P0))",
  "not q U p",
  "G (q implies G not p)",
  "F G done(P1)",
  "F (p and X q)",
  "p R not q",
  "G (done(P0) implies F q)",
  "not p U done(P1)",
  "not done(P0) U q",
  "F (p and (not q U done(P0)))",
];

seeded("reduction changes no answer", 40, async (random, seed) => {
  const { text } = randomComposition(random, { timed: seed % 2 === 0, loops: seed % 3 === 0, parallel: true });
  const asked = [0, 1, 2].map(
    (at) => `${random.below(2) ? "assert" : "possible"} f${at}: ${FORMULAS[random.below(FORMULAS.length)]}\n`,
  );
  const whole = `${text}${asked.join("")}measure m: from p to q or done(P1)`;
  const communication = MODELS[random.below(4)];
  const answers = async (reduce: boolean) => {
    const result = await composed(whole, { communication, reduce });
    const { adequate, bounded } = result.communication!;
    if (!bounded) return { bounded };
    const verdicts = Object.values(result.properties).map(({ verdict }) => verdict);
    return { kinds: kindsOf(result), adequate, verdicts, min: result.measures.m.min, max: result.measures.m.max };
  };
  expect(await answers(true), `${communication}\n${whole}`).toEqual(await answers(false));
});

/** The days from a p to the next q, up to a limit. */
function plainTimes(states: PlainState[], limit: number): number[] {
  const starts = states.flatMap(({ edges }) => edges.filter(({ label }) => label === "p").map(({ to }) => `${to} 0`));
  const [open, times] = [new Set(starts), new Set<number>()];
  for (const entry of open) {
    const [state, days] = entry.split(" ").map(Number);
    for (const { label, to } of states[state].edges) {
      if (label === "q") times.add(days);
      else open.add(`${to} ${Math.min(limit, days + Number(label === "tick"))}`);
    }
  }
  return [...times].sort((a, b) => a - b);
}

seeded("jumping over time agrees with ticking", 50, async (random, seed) => {
  const sample = randomComposition(random, { timed: true, loops: seed % 2 === 0 });
  const states = plainStates(sample, "pairwise", 2, 1500);
  if (states === undefined) return;
  const times = plainTimes(states, 60);
  const days = random.below(6);
  const between = "([p] ^ ([[not q]] ^ not ((not [true]) ^ (not [true])) and true ^ [q]))";
  const asked = `measure m: from p to q
    possible exactly: sometime (([p] ^ true ^ [q]) and len == ${days} days and not (true ^ [q] ^ not [true]))
    assert soon: throughout (${between} implies len <= ${days} days)
    assert late: throughout ([p] ^ true ^ [q] implies len >= ${days} days)
    assert unit: len >= 0 or len < 1 day`;
  const { measures, properties } = await composed(sample.text + asked, { communication: "pairwise", bound: 2 });
  const [min, max] = [times[0], times.at(-1) === 60 ? undefined : times.at(-1)].map((each) =>
    each === undefined ? null : each * DAY,
  );
  const context = sample.text + asked;
  expect(measures.m, context).toMatchObject({ min, max });
  expect(properties.soon.verdict, context).toBe(times.every((time) => time <= days) ? "holds" : "violated");
  expect(properties.late.verdict, context).toBe(times.every((time) => time >= days) ? "holds" : "violated");
  if (times.every((time) => time < days) || !times.includes(days))
    expect(properties.exactly.verdict, context).toBe("violated");
  else expect(properties.exactly.verdict, context).toBe("holds");
});

function randomIntervals(random: Random, depth: number): string {
  const length = `len ${["<", "<=", "==", ">=", ">"][random.below(5)]} ${random.below(5)} days`;
  if (depth === 0) return ["[p]", "[q]", "[[not q]]", "[done(P0)]", "true", length, length, length][random.below(8)];
  const [left, right] = [0, 1].map(() => `(${randomIntervals(random, random.below(depth))})`);
  const shapes = [
    `[p] ^ ${left} ^ [q]`,
    `${left} ^ [q] ^ ${right}`,
    `${left} ^ ${right}`,
    `${left} implies ${right}`,
    `${left} and not ${right}`,
  ];
  return ["", "sometime ", "throughout "][random.below(3)] + `(${shapes[random.below(shapes.length)]})`;
}

seeded("Duration Calculus gives the same answers with timers as with ticks", 30, async (random, seed) => {
  const { text } = randomComposition(random, { timed: true, loops: seed % 3 === 0 });
  const asked = [0, 1, 2].map(
    (at) => `${random.below(2) ? "assert" : "possible"} f${at}: ${randomIntervals(random, 2)}\n`,
  );
  const verdicts = async (reduce: boolean) => {
    const { properties } = await composed(text + asked.join(""), { communication: "pairwise", bound: 1, reduce });
    return Object.values(properties).map(({ verdict }) => verdict);
  };
  expect(await verdicts(true), text + asked.join("")).toEqual(await verdicts(false));
});

function randomMachines(random: Random): Automata & { text: string } {
  const count = 2 + random.below(2);
  const moves = Array.from({ length: count }, (_, party) => {
    const size = 2 + random.below(3);
    return Array.from({ length: size }, (_, state) => {
      const duty = (state + party + Number(random.below(5) === 0)) % 2 ? "sends" : "receives";
      return Array.from({ length: state === 0 ? 0 : 1 + random.below(2) }, () => ({
        to: random.below(6) === 0 ? 0 : 1 + random.below(size - 1),
        partner: (party + 1 + random.below(count - 1)) % count,
        [duty]: "aab"[random.below(3)],
      }));
    });
  }) as Automata["moves"];
  const blocks = moves.map((states) => {
    const lines = states.flatMap((own, from) =>
      own.map(
        (move) => `q${from} ${move.partner} ${move.sends ? `! ${move.sends}` : `? ${move.receives}`} q${move.to}`,
      ),
    );
    return [".outputs", ".state graph", ...lines, ".marking q1", ".end\n"].join("\n");
  });
  return { moves, starts: moves.map(() => 1), text: blocks.join("") };
}

seeded("compatibility is as defined", 150, async (random) => {
  const sample = randomMachines(random);
  const bound = 1 + random.below(2);
  const states = plainStates(sample, "pairwise", bound, 200);
  if (states === undefined) return;
  const labels = (from: number, frozen = -1): string[] =>
    reachableFrom(states, from, ({ party }) => party !== frozen).flatMap(({ edges }) =>
      edges.map(({ label }) => label),
    );
  const everyMove = (passes: (move: Automata["moves"][0][0][0], party: number, state: number) => boolean): boolean =>
    states.every(({ at }, state) =>
      at.every((own, party) => sample.moves[party][own].every((move) => passes(move, party, state))),
    );
  const safe =
    states.every(({ letters }, state) => letters.every((letter) => labels(state).includes(`?${letter}`))) &&
    everyMove(
      ({ receives }, party, state) =>
        !receives || labels(state).some((label) => label[0] === "?" && label[3] === `${party}`),
    );
  const exhaustive = everyMove(
    ({ sends, partner }, party, state) => !sends || labels(state, party).includes(`!${party} ${partner} ${sends}`),
  );
  const { compatibility } = await composed(sample.text, { communication: "pairwise", bound }, "test.txt");
  expect(compatibility, `${bound}\n${sample.text}`).toEqual({ safe, exhaustive });
});

seeded("boundedness is that of a plain search", 60, async (random, seed) => {
  const sample = seed % 2 ? randomMachines(random) : randomComposition(random, { timed: seed % 4 === 0, loops: true });
  const communication = MODELS[1 + random.below(3)];
  const states = plainStates(sample, communication, Infinity, 600);
  const { bounded } = (await composed(sample.text, { communication, timeout: 2 }, seed % 2 ? "test.txt" : "test.proc"))
    .communication!;
  if (states !== undefined) expect(bounded, sample.text).toBe(true);
  else if (bounded) expect(plainStates(sample, communication, Infinity, 50_000), sample.text).toBeDefined();
});
