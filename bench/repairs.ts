import type { CheckResult } from "../src/check/result.js";
import { REPAIR_EFFORTS } from "../src/check/repairs.js";
import { corpusPath, figure, jsonLines, measure, printTable, WHYNET } from "./harness.js";

/** On how many of the unsound IBM nets a checked repair is found, and what each effort costs. */
export default async function (): Promise<void> {
  const rows = REPAIR_EFFORTS.map((effort) => {
    const run = measure([...WHYNET, "check", "--json", "--repairs", effort, corpusPath("workflow", "ibm")]);
    const unsound = jsonLines<CheckResult>(run).filter(({ verdict }) => verdict === "violated");
    const faults = unsound.flatMap(({ findings }) => findings.filter(({ witness }) => witness !== undefined));
    const repairs = unsound.map(({ findings }) => findings.flatMap((finding) => finding.repairs ?? []));
    const share = (part: readonly unknown[], all: readonly unknown[]): string =>
      `${part.length} of ${all.length} (${figure((100 * part.length) / all.length, 0)}%)`;
    return [
      effort,
      share(
        repairs.filter((found) => found.length > 0),
        unsound,
      ),
      share(
        repairs.filter((found) => found.some(({ sound }) => sound)),
        unsound,
      ),
      share(
        faults.filter((finding) => finding.repairs !== undefined),
        faults,
      ),
      figure(run.cpu, 2),
    ];
  });
  printTable([["Effort", "Nets with a repair", "Nets made sound by one", "Findings with a repair", "CPU s"], ...rows]);
}
