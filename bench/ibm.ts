import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Budget } from "../src/core/budget.js";
import { lolaIds, writeLola } from "../src/formats/lola/write.js";
import { compile } from "../src/net/structure.js";
import { findModels, loadModel } from "../src/tasks/input.js";
import { corpusJson, corpusPath, figure, jsonLines, measure, peer, printTable, scratch, WHYNET } from "./harness.js";
import type { Measurement } from "./harness.js";

/** CPU seconds after which one of LoLA's checks is given up. */
const LOLA_CAP = 1;

/** Prints a verdict for each net: a process a check, and the second check only for a safe net. */
const LOLA_SCRIPT = `
ulimit -t ${LOLA_CAP}
for net in $(cat "$0/nets"); do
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
done`;

/**
 * One `check` that reads, decides and explains all IBM nets, beside LoLA, which only decides them.
 * If LoLA leaves some open, both run again without those, so that the cap does not flatter whynet.
 */
export default async function (): Promise<void> {
  const files = findModels([corpusPath("workflow", "ibm")]);
  const labels = corpusJson("workflow", "expected.json");
  const expected = files.map((file) => (labels[relative(corpusPath("workflow"), file)].sound ? "holds" : "violated"));
  const lola = peer("LoLA");
  const rows: (string | number)[][] = [["Tool", "Nets", "As labelled", "CPU s", "Wall s", "Times by CPU"]];

  /** Runs the tools on the nets with these indices, and returns those that LoLA decides. */
  const compare = (nets: number[]): number[] => {
    const ours = measure([...WHYNET, "check", "--json", "--threads", "1", ...nets.map((net) => files[net])]);
    if (ours.stderr !== "") throw new Error(ours.stderr);
    const addRow = (tool: string, { cpu, wall }: Measurement, verdicts: string[]): void => {
      const right = nets.filter((net, index) => verdicts[index] === expected[net]).length;
      rows.push([tool, nets.length, right, figure(cpu, 2), figure(wall, 2), figure(cpu / ours.cpu, 1)]);
    };
    const ourVerdicts = jsonLines<{ verdict: string }>(ours).map(({ verdict }) => verdict);
    addRow("whynet", ours, ourVerdicts);
    if (lola === undefined) return nets;
    writeFileSync(join(scratch, "nets"), nets.join("\n"));
    const theirs = measure(["sh", "-c", LOLA_SCRIPT, scratch, ...lola]);
    const verdicts = theirs.stdout.trim().split("\n");
    addRow("LoLA", theirs, verdicts);
    return nets.filter((_, index) => verdicts[index] !== "unknown");
  };

  for (const [index, file] of files.entries()) if (lola) await writeChecks(file, join(scratch, String(index)));
  const decided = compare([...files.keys()]);
  if (decided.length < files.length) compare(decided);
  printTable(rows);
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
