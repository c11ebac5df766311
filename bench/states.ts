import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Budget } from "../src/core/budget.js";
import { grouped } from "../src/core/wording.js";
import { writeLola } from "../src/formats/lola/write.js";
import { loadModel } from "../src/tasks/input.js";
import {
  corpusJson,
  corpusPath,
  figure,
  geometricMean,
  jsonLines,
  measure,
  peer,
  printTable,
  scratch,
  WHYNET,
  type Measurement,
} from "./harness.js";

/** A run on this net shows a tool's memory at start-up. */
const TINY = "Angiogenesis-PT-01";

/** A peer's run is stopped once it has taken this multiple of the time of an earlier one. */
const SLACK = 1.2;

/** A run of less than this many seconds is made three times, and the middle one counts. */
const REPEATED_BELOW = 2.5;

/** The nets of `--large`: a net of the contest, and the tokens that take the place of its 5. */
const LARGE = [
  ["FMS", 8],
  ["Kanban", 9],
] as const;
const LARGE_MEMORY = "8192";

const modelOf = (instance: string): string => corpusPath("mcc", instance, "model.pnml");

/**
 * `states` on the medium place/transition nets of the contest: `[--cap <CPU seconds a peer's run>] [net...]`.
 * `--large` counts hundreds of millions of states in 8 GiB instead, without peers.
 */
export default async function (args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { cap: { type: "string", default: "30" }, large: { type: "boolean" } },
  });
  if (values.large) large();
  else await besidePeers(positionals.length > 0 ? positionals : mediumNets(), Number(values.cap));
}

async function besidePeers(instances: string[], cap: number): Promise<void> {
  const [lola, verifypn] = [peer("LoLA"), peer("verifypn")];
  const runWhynet = (instance: string, ...options: string[]): Measurement =>
    typical([...WHYNET, "states", "--json", ...options, modelOf(instance)]);
  const runVerifypn = (instance: string): Measurement | undefined =>
    verifypn && typical([...verifypn, "-e", "-n", "1", "-s", "DFS", modelOf(instance)], cap);
  const [ourStart, theirStart] = [runWhynet(TINY), runVerifypn(TINY)];

  const times = ["1 thread", "CPU", "All threads", "CPU", "LoLA", "verifypn", "Times, 1", "Times, all"];
  const rows = [["Net", "States", ...times, "whynet B", "verifypn B"]];
  const ratios: number[][] = [];
  let anyCapped = false;
  for (const instance of instances) {
    const expected = corpusJson("mcc", instance, "expected.json").StateSpace;
    const { states } = expected;
    const ours = [runWhynet(instance, "--threads", "1"), runWhynet(instance)];
    for (const run of ours) checkFigures(run, expected);
    const tapaal = confirmed(runVerifypn(instance), states);
    const lolaCap = Math.min(cap, (tapaal?.cpu ?? Infinity) * SLACK);
    const lolas = lola && (await runLola(lola, instance, expected.maxTokenInPlace, states, lolaCap));
    const best = fastest([tapaal, lolas]);
    if (best !== undefined) ratios.push(ours.map(({ wall }) => best.wall / wall));
    anyCapped ||= best?.capped ?? false;
    rows.push([
      instance,
      grouped(states),
      ...ours.flatMap(({ wall, cpu }) => [figure(wall, 2), figure(cpu, 2)]),
      ...[lolas, tapaal].map((run) => figure(run?.wall, 1, run?.capped)),
      ...ours.map(({ wall }) => figure(best && best.wall / wall, 1, best?.capped)),
      figure((ours[0].bytes - ourStart.bytes) / states, 0),
      figure(tapaal?.capped === false ? (tapaal.bytes - theirStart!.bytes) / states : undefined, 0),
    ]);
    console.error(rows.at(-1)!.join("  "));
  }
  printTable(rows);
  if (ratios.length === 0) return;
  const [one, all] = [0, 1].map((run) => figure(geometricMean(ratios.map((both) => both[run])), 1, anyCapped));
  console.log(`Seconds by the wall clock. Geometric mean: ${one} times on one thread, ${all} times on all.`);
}

/** The decision diagrams of `mcc` give the figures that the count must find. */
function large(): void {
  const rows = [["Net", "States", "Wall s", "CPU s", "Peak MiB", "Bytes a state"]];
  for (const [family, tokens] of LARGE) {
    const file = join(scratch, "model.pnml");
    const small = readFileSync(modelOf(`${family}-PT-00005`), "utf8");
    writeFileSync(file, small.replaceAll("<text>5</text>", `<text>${tokens}</text>`));
    const { stdout } = measure([...WHYNET, "mcc", scratch, "StateSpace"]);
    const [states, edges, maxTokenInPlace, maxTokenPerMarking] = stdout.match(/\d+(?= TECHNIQUES DECISION_DIAGRAMS)/g)!;
    const run = measure([...WHYNET, "states", "--json", "--memory", LARGE_MEMORY, file]);
    checkFigures(run, { states, edges, maxTokenInPlace, maxTokenPerMarking });
    const figures = [run.wall, run.cpu, run.bytes / 2 ** 20, run.bytes / Number(states)];
    rows.push([`${family}, ${tokens} tokens`, grouped(states), ...figures.map((value) => figure(value, 0))]);
    console.error(rows.at(-1)!.join("  "));
  }
  printTable(rows);
}

function typical(command: string[], cap?: number): Measurement {
  const first = measure(command, cap);
  if (first.capped || first.wall >= REPEATED_BELOW) return first;
  return [first, measure(command, cap), measure(command, cap)].sort((left, right) => left.wall - right.wall)[1];
}

function checkFigures(run: Measurement, expected: Record<string, string>): void {
  const [counted] = jsonLines<Record<string, unknown>>(run);
  const isWrong = Object.entries(expected).some(([name, value]) => counted[name] !== value);
  if (isWrong) throw new Error(`Wrong figures: ${run.stdout}`);
}

function mediumNets(): string[] {
  const index: { instance: string; tier: string; states: string }[] = corpusJson("mcc", "index.json");
  return index
    .filter(({ instance, tier }) => tier === "medium" && instance.includes("-PT-"))
    .sort((left, right) => Number(left.states) - Number(right.states))
    .map(({ instance }) => instance);
}

/** LoLA at its best: told the bound on tokens, and the faster of its two kinds of store. */
async function runLola(
  lola: string[],
  instance: string,
  bound: string,
  states: string,
  cap: number,
): Promise<Measurement | undefined> {
  const file = join(scratch, "net.lola");
  const { content } = writeLola(await loadModel(modelOf(instance), {}, new Budget()));
  writeFileSync(file, content.replace("PLACE", `PLACE SAFE ${bound}:`));
  const command = [...lola, "--check=full", "--stubborn=off", file];
  const bucketed = confirmed(typical([...command, "--bucketing"], cap), states)!;
  return fastest([bucketed, confirmed(typical(command, Math.min(cap, bucketed.cpu * SLACK)), states)]);
}

/** A peer's run that ended by itself counts only if it found the right number of states. */
function confirmed(run: Measurement | undefined, states: string): Measurement | undefined {
  if (run === undefined || run.capped || new RegExp(`\\b${states}\\b`).test(run.stdout + run.stderr)) return run;
  throw new Error(`A peer did not find ${states} states:\n${run.stdout}${run.stderr}`);
}

function fastest(runs: (Measurement | undefined)[]): Measurement | undefined {
  return runs.filter((run) => run !== undefined).sort((left, right) => left.wall - right.wall)[0];
}
