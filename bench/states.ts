import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Budget } from "../src/core/budget.js";
import { grouped } from "../src/core/wording.js";
import { writeLola } from "../src/formats/lola/write.js";
import type { StatesCounted } from "../src/query/states-result.js";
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

const modelOf = (instance: string): string => corpusPath("mcc", instance, "model.pnml");

/** `states` on the medium place/transition nets of the contest: `[--cap <CPU seconds a peer's run>] [net...]`. */
export default async function (args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { cap: { type: "string", default: "60" } },
  });
  const [lola, verifypn] = [peer("LoLA"), peer("verifypn")];
  const runWhynet = (instance: string): Measurement =>
    measure([...WHYNET, "states", "--json", "--threads", "1", modelOf(instance)]);
  const runVerifypn = (instance: string): Measurement | undefined =>
    verifypn && measure([...verifypn, "-e", "-n", "1", "-s", "DFS", modelOf(instance)], Number(values.cap));
  const [ourStart, theirStart] = [runWhynet(TINY), runVerifypn(TINY)];

  const rows = [["Net", "States", "whynet s", "LoLA s", "verifypn s", "Times", "whynet B", "verifypn B"]];
  const ratios: number[] = [];
  let anyCapped = false;
  for (const instance of positionals.length > 0 ? positionals : mediumNets()) {
    const { states, edges, maxTokenInPlace } = corpusJson("mcc", instance, "expected.json").StateSpace;
    const ours = runWhynet(instance);
    const [counted] = jsonLines<StatesCounted>(ours);
    if (counted.states !== states || counted.edges !== edges) throw new Error(`Wrong figures: ${ours.stdout}`);
    const tapaal = confirmed(runVerifypn(instance), states);
    const lolaCap = Math.min(Number(values.cap), (tapaal?.cpu ?? Infinity) * SLACK);
    const lolas = lola && (await runLola(lola, instance, maxTokenInPlace, states, lolaCap));
    const best = fastest([tapaal, lolas]);
    if (best !== undefined) ratios.push(best.cpu / ours.cpu);
    anyCapped ||= best?.capped ?? false;
    rows.push([
      instance,
      grouped(states),
      figure(ours.cpu, 2),
      figure(lolas?.cpu, 1, lolas?.capped),
      figure(tapaal?.cpu, 1, tapaal?.capped),
      figure(best && best.cpu / ours.cpu, 1, best?.capped),
      figure((ours.bytes - ourStart.bytes) / states, 0),
      figure(tapaal?.capped === false ? (tapaal.bytes - theirStart!.bytes) / states : undefined, 0),
    ]);
    console.error(rows.at(-1)!.join("  "));
  }
  printTable(rows);
  if (ratios.length > 0) console.log(`Geometric mean: ${figure(geometricMean(ratios), 1, anyCapped)} times.`);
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
  const bucketed = confirmed(measure([...command, "--bucketing"], cap), states)!;
  return fastest([bucketed, confirmed(measure(command, Math.min(cap, bucketed.cpu * SLACK)), states)]);
}

/** A peer's run that ended by itself counts only if it found the right number of states. */
function confirmed(run: Measurement | undefined, states: string): Measurement | undefined {
  if (run === undefined || run.capped || new RegExp(`\\b${states}\\b`).test(run.stdout + run.stderr)) return run;
  throw new Error(`A peer did not find ${states} states:\n${run.stdout}${run.stderr}`);
}

function fastest(runs: (Measurement | undefined)[]): Measurement | undefined {
  return runs.filter((run) => run !== undefined).sort((left, right) => left.cpu - right.cpu)[0];
}
