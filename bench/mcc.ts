import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sumOf } from "../src/core/arrays.js";
import { runLimited, type Limited } from "./cpu-limit.js";
import { corpusJson, corpusPath, peer, printTable, WHYNET } from "./harness.js";
import { contestModels, type Half } from "./mcc-split.js";

const LOGICS = ["Reachability", "CTL", "LTL"];
const SIDES = ["whynet", "verifypn"];
/** whynet is stopped by CPU time, like its peer. Its own timeout only guards against a hang. */
const WALL_FACTOR = 30;

/** One side's work on one examination of one model. */
interface Run {
  readonly answers: Record<string, boolean>;
  readonly cpu: number;
  readonly wall: number;
}

/**
 * The formulas left open in the contest's examinations, on one thread and with equal CPU time.
 * Each run is kept in the folder `--results` and is not repeated unless `--again` is given.
 */
export default async function mcc(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      half: { type: "string", default: "report" },
      side: { type: "string", default: "" },
      model: { type: "string", default: "" },
      examination: { type: "string", default: "" },
      seconds: { type: "string", default: "10" },
      results: { type: "string", default: join(tmpdir(), "whynet-mcc") },
      again: { type: "boolean", default: false },
    },
  });
  const seconds = Number(values.seconds);
  const models = contestModels(values.half as Half).filter((model) => model.includes(values.model));
  const verifypn = peer("verifypn");
  mkdirSync(values.results, { recursive: true });
  const rows: (string | number)[][] = [
    ["logic", "side", "formulas", "open", "against the consensus", "CPU s", "wall s"],
  ];
  for (const logic of LOGICS) {
    const examinations = [`${logic}Cardinality`, `${logic}Fireability`].filter((name) =>
      name.includes(values.examination),
    );
    for (const side of SIDES.filter((name) => name.includes(values.side))) {
      const total = { formulas: 0, open: 0, wrong: 0, cpu: 0, wall: 0 };
      for (const [model, examination] of models.flatMap((model) => examinations.map((name) => [model, name]))) {
        const expected: Record<string, boolean | null> = corpusJson("mcc", model, "expected.json")[examination];
        const ids = Object.keys(expected);
        const file = join(values.results, `${side}-${model}-${examination}-${seconds}.json`);
        if (values.again || !existsSync(file)) {
          if (side === "verifypn" && verifypn === undefined) continue;
          const run = await (side === "whynet"
            ? runWhynet(model, examination, seconds)
            : runVerifypn(verifypn!, model, examination, ids, seconds));
          writeFileSync(file, JSON.stringify(run));
        }
        const { answers, cpu, wall }: Run = JSON.parse(readFileSync(file, "utf8"));
        const open = ids.filter((id) => !(id in answers));
        const wrong = ids.filter((id) => id in answers && expected[id] === !answers[id]);
        const times = `${cpu.toFixed(1)} s CPU in ${wall.toFixed(1)} s`;
        console.error(
          `${side} ${model} ${examination}: ${open.length} open, ${times}`,
          ...wrong.map((id) => `AGAINST THE CONSENSUS: ${id}`),
        );
        total.formulas += ids.length;
        total.open += open.length;
        total.wrong += wrong.length;
        total.cpu += cpu;
        total.wall += wall;
      }
      if (total.formulas === 0) continue;
      rows.push([logic, side, total.formulas, total.open, total.wrong, total.cpu.toFixed(0), total.wall.toFixed(0)]);
    }
  }
  printTable(rows);
}

async function runWhynet(model: string, examination: string, seconds: number): Promise<Run> {
  const options = ["--threads", "1", "--timeout", String(seconds * WALL_FACTOR)];
  return runOf([await runLimited([...WHYNET, "mcc", corpusPath("mcc", model), examination, ...options], seconds)]);
}

/** A process for each formula, with unused time passed on. Open ones run again if they would then get longer. */
async function runVerifypn(
  command: string[],
  model: string,
  examination: string,
  ids: string[],
  seconds: number,
): Promise<Run> {
  const engine = examination.startsWith("CTL") ? ["-ctl", "czero"] : examination.startsWith("LTL") ? ["-ltl"] : [];
  const files = [corpusPath("mcc", model, "model.pnml"), corpusPath("mcc", model, `${examination}.xml`)];
  const runs: Limited[] = [];
  const had = ids.map(() => 0);
  for (let round = 0; round < 2; round++) {
    const open = [...ids.keys()].filter((index) => !(ids[index] in runOf(runs).answers));
    for (const [position, index] of open.entries()) {
      const slice = (seconds - runOf(runs).cpu) / (open.length - position);
      if (slice <= had[index]) continue;
      had[index] = slice;
      runs.push(await runLimited([...command, "-n", ...engine, "-x", String(index + 1), ...files], slice));
    }
  }
  return runOf(runs);
}

function runOf(runs: readonly Limited[]): Run {
  const lines = runs.flatMap(({ stdout }) => [...stdout.matchAll(/^FORMULA (\S+) +(TRUE|FALSE)/gm)]);
  return {
    answers: Object.fromEntries(lines.map(([, id, value]) => [id, value === "TRUE"])),
    cpu: sumOf(runs, ({ cpu }) => cpu),
    wall: sumOf(runs, ({ wall }) => wall),
  };
}
