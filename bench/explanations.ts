import { basename } from "node:path";
import { sumOf } from "../src/core/arrays.js";
import type { CheckResult, Finding } from "../src/index.js";
import { corpusPath, jsonLines, measure, printTable, WHYNET } from "./harness.js";

function row(kind: string, library: string, findings: readonly Finding[]): (string | number)[] {
  const mean = (count: (finding: Finding) => number): number => sumOf(findings, count) / findings.length;
  return [
    kind,
    library,
    findings.length,
    mean(({ witness }) => witness!.length).toFixed(2),
    mean(({ explanation }) => explanation!.steps.filter(({ role }) => role === "cause").length).toFixed(2),
    mean(({ explanation }) => explanation!.steps.length).toFixed(2),
    `${(100 * mean(({ explanation }) => Number(explanation!.forced))).toFixed(1)}%`,
  ];
}

/** The size of the first finding's explanation on the unsound IBM nets, per library. */
export default function explanations(): void {
  const results = jsonLines<CheckResult>(measure([...WHYNET, "check", corpusPath("workflow", "ibm"), "--json"]));
  const firstFindings = results.flatMap(({ model, findings }) =>
    findings.slice(0, 1).map((finding) => ({ library: basename(model).split(".")[0], finding })),
  );
  const rows = ["deadlock", "lack-of-synchronization"].flatMap((kind) =>
    ["A", "B1", "B2", "B3", "C"].map((name) => {
      const chosen = firstFindings.filter(({ library, finding }) => library === name && finding.kind === kind);
      return row(
        kind,
        name,
        chosen.map(({ finding }) => finding),
      );
    }),
  );
  printTable([
    ["first finding", "library", "nets", "witness", "causes", "steps", "forced"],
    ...rows,
    row(
      "any",
      "all",
      firstFindings.map(({ finding }) => finding),
    ),
  ]);
}
