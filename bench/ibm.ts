import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Budget } from "../src/core/budget.js";
import { lolaIds, writeLola } from "../src/formats/lola/write.js";
import { compile } from "../src/net/structure.js";
import { findModels, loadModel } from "../src/tasks/input.js";
import { corpusJson, corpusPath, figure, jsonLines, measure, peer, printTable, scratch, WHYNET } from "./harness.js";
import type { Measurement } from "./harness.js";

/** CPU seconds after which one of LoLA's checks is given up. */
const LOLA_CAP = 2;

/** Prints a verdict for each net: a process a check, and the second check only for a safe net. */
const LOLA_SCRIPT = `
ulimit -t ${LOLA_CAP}
net=0
while [ -e "$0/$net.lola" ]; do
  verdict=holds
  for check in unsafe deadlock; do
    "$@" --formula="$0/$net.$check" "$0/$net.lola" 2>"$0/log"
    found=unknown
    while read -r line; do
      case $line in *"result: yes"*) found=violated ;; *"result: no"*) found=holds ;; esac
    done <"$0/log"
    [ $found = holds ] || { verdict=$found; break; }
  done
  echo $verdict
  net=$((net + 1))
done`;

/** One `check` that reads, decides and explains all IBM nets, beside LoLA, which only decides them. */
export default async function (): Promise<void> {
  const folder = corpusPath("workflow", "ibm");
  const files = findModels([folder]);
  const labels = corpusJson("workflow", "expected.json");
  const expected = files.map((file) => (labels[relative(corpusPath("workflow"), file)].sound ? "holds" : "violated"));
  const row = (tool: string, { cpu, wall }: Measurement, verdicts: string[]): (string | number)[] => [
    tool,
    figure(cpu, 2),
    figure(wall, 2),
    figure((cpu * 1000) / files.length, 1),
    `${expected.filter((verdict, index) => verdicts[index] === verdict).length} of ${files.length}`,
    verdicts.filter((verdict) => verdict === "unknown").length,
  ];

  const ours = measure([...WHYNET, "check", "--json", "--threads", "1", folder]);
  const verdicts = jsonLines<{ verdict: string }>(ours).map(({ verdict }) => verdict);
  const rows = [["Tool", "CPU s", "Wall s", "CPU ms a net", "As labelled", "Undecided"], row("whynet", ours, verdicts)];
  const lola = peer("LoLA");
  if (lola === undefined) return printTable(rows);
  for (const [index, file] of files.entries()) await writeChecks(file, join(scratch, String(index)));
  const theirs = measure(["sh", "-c", LOLA_SCRIPT, scratch, ...lola]);
  printTable([...rows, row("LoLA", theirs, theirs.stdout.trim().split("\n"))]);
  console.log(`${figure(theirs.cpu / ours.cpu, 1)} times by CPU time, ${figure(theirs.wall / ours.wall, 1)} by wall.`);
}

/** Writes the net and its two formulas. To spare LoLA work, safety is asked only of places where paths merge. */
async function writeChecks(file: string, stem: string): Promise<void> {
  const model = await loadModel(file, {}, new Budget());
  const { producers, consumers } = compile(model.net);
  const ids = lolaIds(model.net.places);
  const merges = ids.filter((_, place) => producers[place].length > 1);
  const tokensOn = (isEnd: boolean): string =>
    ids.filter((_, place) => (consumers[place].length === 0) === isEnd).join(" + ") || "0";
  writeFileSync(`${stem}.lola`, writeLola(model).content);
  writeFileSync(`${stem}.unsafe`, `EF (${merges.map((id) => `${id} > 1`).join(" OR ") || "FALSE"})`);
  writeFileSync(`${stem}.deadlock`, `EF (DEADLOCK AND (${tokensOn(false)} > 0 OR ${tokensOn(true)} = 0))`);
}
