import { readdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { sumOf, unique } from "../src/core/arrays.js";
import { Random } from "../src/core/random.js";
import type { LocalizeOptions, LocalizeResult } from "../src/index.js";
import { generatedComposition } from "./generated-compositions.js";
import { figure, printTable } from "./harness.js";
import { mutantsOf, MUTATIONS, type Mutant } from "./mutants.js";

const SIZES = [10, 25, 50, 100, 200];
const VARIANTS: readonly LocalizeOptions[] = [
  { method: "best" },
  { method: "maxsmt" },
  { method: "error-invariants" },
  { method: "correct-runs" },
  ...(["data", "full", "relevant"] as const).map((slice) => ({ method: "dynamic-slice", slice }) as const),
  { method: "static-slice" },
];

interface Trial {
  readonly group: string;
  readonly mutation: Mutant["mutation"];
  readonly variant: LocalizeOptions;
  readonly result: LocalizeResult;
  /** Of the faulty line, from 1; 0 if it is no candidate. */
  readonly rank: number;
  readonly cpu: number;
}

/**
 * Mutates the compositions and ranks the fault with each method. Options: `--seed <n>` for other generated
 * compositions and samples, `--sample <n>` mutants per kind and composition (half as many from 100 statements),
 * `--only <pattern>` for some compositions, `--best` alone, `--misses` to list them.
 */
export default async function benchmark(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: { seed: text, sample: text, only: text, best: { type: "boolean" }, misses: { type: "boolean" } },
  });
  const [seed, sample] = [Number(values.seed ?? 1), Number(values.sample ?? 2)];
  const { localize } = (await import(
    new URL("../dist/lib/index.js", import.meta.url).href
  )) as typeof import("../src/index.js");
  const folder = new URL("compositions/", import.meta.url);
  const compositions = [
    ...readdirSync(folder).map((name) => ({
      name,
      group: "written",
      content: readFileSync(new URL(name, folder), "utf8"),
    })),
    ...SIZES.flatMap((size) =>
      (["preconditions", "implications"] as const).map((style, index) => ({
        name: `${style}-${size}.proc`,
        group: `generated, ${size}`,
        content: generatedComposition(size, seed * 1000 + size + index, style),
      })),
    ),
  ].filter(({ name }) => new RegExp(values.only ?? "").test(name));
  const run = async (name: string, content: string, options: LocalizeOptions): Promise<[LocalizeResult, number]> => {
    const before = process.cpuUsage();
    const result = await localize({ name, content }, options);
    if ("error" in result) throw new Error(`${name}: ${result.error.message}`);
    const { user, system } = process.cpuUsage(before);
    return [result, (user + system) / 1e6];
  };

  const random = new Random(seed);
  const trials: Trial[] = [];
  const verdicts = { verified: 0, holds: 0, unknown: 0 };
  for (const { name, group, content } of compositions) {
    const [original] = await run(name, content, {});
    if (original.verdict === "holds") verdicts.verified++;
    else console.log(`${name} is not verified: ${original.message ?? original.counterexample?.message}`);
    const mutants = mutantsOf(content);
    for (const mutation of MUTATIONS) {
      const pool = mutants.filter((mutant) => mutant.mutation === mutation);
      for (let count = 0; count < (/-\d{3}/.test(name) ? sample / 2 : sample) && pool.length > 0; count++) {
        const [{ text: mutated, lines }] = pool.splice(random.below(pool.length), 1);
        for (const variant of values.best ? VARIANTS.slice(0, 1) : VARIANTS) {
          const [result, cpu] = await run(name, mutated, variant);
          if (result.verdict !== "violated") {
            verdicts[result.verdict]++;
            break;
          }
          const rank = result.candidates.findIndex(({ line }) => lines.includes(line)) + 1;
          trials.push({ group, mutation, variant, result, rank, cpu });
          if (values.misses && variant === VARIANTS[0] && (rank !== 1 || !result.repairs?.length))
            console.log(
              `${name}:${lines}: ${mutated.split("\n")[lines[0] - 1].trim()} (${mutation}) has rank ${rank}; ${result.repairs?.[0]?.description}`,
            );
        }
      }
    }
  }
  console.log(
    `${verdicts.verified} of ${compositions.length} compositions verify. Mutants that are correct: ${verdicts.holds}; undecided: ${verdicts.unknown}.`,
  );
  report(trials);
}

function report(trials: readonly Trial[]): void {
  const row = (title: string, some: readonly Trial[]): (string | number)[][] => {
    const mean = (of: (trial: Trial) => number): number => sumOf(some, of) / some.length;
    const percent = (of: (trial: Trial) => number | boolean): string =>
      figure(100 * mean((trial) => Number(of(trial))), 1);
    // Whoever does not find it among the candidates reads everything.
    const read = ({ rank, result }: Trial): number => rank || result.statements;
    const cells = [
      percent(({ rank }) => rank > 0),
      percent(({ rank }) => rank === 1),
      percent((trial) => read(trial) / trial.result.statements),
      figure((100 * mean(read)) / mean(({ result }) => result.statements), 1),
      percent(({ result }) => result.candidates.length / result.statements),
      percent(({ result }) => Boolean(result.repairs?.length)),
      figure(
        mean(({ cpu }) => cpu),
        2,
      ),
      figure(Math.max(...some.map(({ cpu }) => cpu)), 2),
    ];
    return some.length === 0 ? [] : [[title, some.length, ...cells]];
  };
  const wrong = trials.filter(({ mutation }) => mutation !== "missing call");
  const best = (some: readonly Trial[]): Trial[] => some.filter(({ variant }) => variant === VARIANTS[0]);
  printTable([
    ["", "mutants", "found %", "first %", "read %", "read % of all", "candidates %", "repaired %", "CPU s", "most"],
    ...VARIANTS.flatMap((variant) =>
      row(
        Object.values(variant).join(", "),
        wrong.filter((trial) => trial.variant === variant),
      ),
    ),
    ...MUTATIONS.flatMap((mutation) =>
      row(
        `best: ${mutation}`,
        best(trials).filter((trial) => trial.mutation === mutation),
      ),
    ),
    ...unique(trials.map(({ group }) => group)).flatMap((group) =>
      row(
        `best: ${group}`,
        best(wrong).filter((trial) => trial.group === group),
      ),
    ),
  ]);
}
