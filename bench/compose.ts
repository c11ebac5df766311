import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { namedModel } from "../src/compose/communication.js";
import { compositionOf } from "../src/compose/from-program.js";
import { KnownValues } from "../src/compose/known-values.js";
import type { ComposeResult } from "../src/compose/result.js";
import { survey } from "../src/compose/survey.js";
import { Budget } from "../src/core/budget.js";
import { parseProc } from "../src/formats/proc/parse.js";
import { corpusPath, figure, jsonLines, measure, median, printTable, scratch, WHYNET } from "./harness.js";

const ROUNDS = 5;
const BOARDS = 6;
const EXAMPLES = ["travel-agency", "crossing-cancel", "two-suppliers", "loan-approval", "permit"];

function inSeconds(text: string): string {
  return text.replace(/[\d.]+ days/g, (time) =>
    time.replace(/\d+/g, (days) => `${Number(days) * 86_400}`).replace("days", "seconds"),
  );
}

/** An office that asks several boards at once, and stops waiting for each after a while. */
function hearing(boards: number): string {
  const names = Array.from({ length: boards }, (_, board) => `Board${board}`);
  const asks = names.map((name) => `send review to ${name}`);
  const hears = names.map(
    (name) => `pick { on opinion from ${name} {} after 8 days { receive opinion from ${name} } }`,
  );
  const office = `process Office { work 5..15 days; ${asks.join("; ")}; ${hears.join("; ")}; wait 10 days }`;
  return [
    office,
    ...names.map(
      (name, at) =>
        `process ${name} { receive review from Office; work ${2 + at}..${25 - at} days; send opinion to Office }`,
    ),
  ].join("\n");
}

/** Whole commands, then one search with no reduction: the first time, and once the code is warm. */
export default async function (): Promise<void> {
  const permit = readFileSync("nets/permit.proc", "utf8");
  const written = (name: string, text: string): string[] => {
    writeFileSync(join(scratch, name), text);
    return [join(scratch, name)];
  };
  const travel = corpusPath("bpel", "multi", "travel-bpel4chor");
  const inputs: [string, string[]][] = [
    ...EXAMPLES.map((name): [string, string[]] => [name, [`nets/${name}.proc`]]),
    ["permit, in seconds", written("seconds.proc", inSeconds(permit))],
    [
      "permit, with a wait of 1 second",
      written("odd.proc", permit.replace("mark registration", "mark registration; wait 1 second")),
    ],
    ["travel-cancellation", ["nets/travel-cancellation"]],
    ["loan-services", ["nets/loan-services.proc"]],
    ["waste-plant", ["nets/waste-plant"]],
    [
      "ten airlines",
      readdirSync(travel)
        .filter((name) => /(\.bpel|10\.xml)$/.test(name))
        .map((name) => join(travel, name)),
    ],
  ];
  const commands = inputs.map(([name, files]) => {
    const runs = Array.from({ length: ROUNDS }, () => measure([...WHYNET, "compose", ...files, "--json"]));
    const [{ verdict, stats }] = jsonLines<ComposeResult>(runs[0]);
    return [
      name,
      verdict,
      stats.states,
      figure(median(runs.map(({ cpu }) => cpu)), 2),
      figure(median(runs.map(({ wall }) => wall)), 2),
    ];
  });
  printTable([["Composition", "Verdict", "States", "CPU s", "Wall s"], ...commands]);

  const searches = [];
  for (const [name, text] of [
    ["in days", hearing(BOARDS)],
    ["in seconds", inSeconds(hearing(BOARDS))],
  ]) {
    const composition = compositionOf(parseProc(text));
    const tally = { states: 0 };
    const times: number[] = [];
    for (let round = 0; round <= 3 * ROUNDS; round++) {
      const communication = namedModel(composition, "pairwise");
      const started = process.cpuUsage();
      tally.states = 0;
      await survey({
        composition,
        communication,
        meaning: new KnownValues(composition),
        budget: new Budget(),
        reduces: false,
        tally,
      });
      const { user, system } = process.cpuUsage(started);
      times.push((user + system) / 1000);
    }
    searches.push([`${BOARDS} boards, ${name}`, tally.states, figure(times[0], 1), figure(median(times), 1)]);
  }
  printTable([["Timed search", "States", "CPU ms, first", "CPU ms, median"], ...searches]);
}
