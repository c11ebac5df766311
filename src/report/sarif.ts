import type * as Sarif from "sarif";
import { isAbsolute, resolve } from "pathe";
import { cached } from "../core/arrays.js";
import { counted } from "../core/wording.js";
import { assessAll, type AnyResult } from "./pipeline/assess.js";
import type { Assessment, Problem, Remark, Site } from "./pipeline/assessment.js";
import { pathFrom, uriOf, type PipelineOptions } from "./pipeline/paths.js";
import { ruleOf, type RuleId } from "./pipeline/rules.js";
import { printable } from "./text/style.js";

/** The build sets it. */
declare const WHYNET_VERSION: string | undefined;

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT = "SRCROOT";
/** GitHub refuses a log with more results, and shows no more steps or locations. */
const MOST = { results: 25_000, steps: 1000, related: 100 };
/** With more steps in all, a log may pass the 10 MB that GitHub takes when it is compressed. */
const MOST_STEPS_IN_ALL = 200_000;

/** The results as the text of a SARIF 2.1.0 file. */
export function toSarif(results: AnyResult | Iterable<AnyResult>, options: PipelineOptions = {}): string {
  const log = new SarifLog(options);
  for (const assessment of assessAll(results)) log.add(assessment);
  return log.text();
}

/** One run of the tool. Its memory does not grow with the cases that pass. */
export class SarifLog {
  private readonly root: string;
  private readonly rules: RuleId[] = [];
  private readonly results: Sarif.Result[] = [];
  private readonly targets = new Set<string>();
  private readonly artifacts = new Map<string, Sarif.ArtifactLocation>();
  private readonly occurrences = new Map<string, number>();
  private stepsLeft = MOST_STEPS_IN_ALL;
  private leftOut = 0;

  constructor({ root = "." }: PipelineOptions = {}) {
    this.root = resolve(root);
  }

  add({ file, problems, warnings = [] }: Assessment): void {
    this.targets.add(file);
    for (const problem of problems) this.report(problem, problem.isUnconfirmed);
    for (const warning of warnings) this.report(warning, true);
  }

  text(): string {
    const version = typeof WHYNET_VERSION === "string" ? WHYNET_VERSION : undefined;
    const targets = new Map([...this.targets].map((file) => [this.artifact(file).uri, this.artifact(file)]));
    const leftOut = message(`${counted(this.leftOut, "further result")} did not fit; --json has all.`);
    const run: Sarif.Run = {
      tool: { driver: { name: "whynet", version, rules: this.rules.map(descriptorOf) } },
      // A bad input is a result. A run that counted as failed for it would lose the results of the other inputs.
      invocations: [
        {
          executionSuccessful: true,
          ...(this.leftOut > 0 && { toolExecutionNotifications: [{ level: "warning", message: leftOut }] }),
        },
      ],
      originalUriBaseIds: { [ROOT]: { uri: uriOf(this.root).replace(/\/?$/, "/") } },
      artifacts: [...targets.values()].map((location) => ({ location, roles: ["analysisTarget"] })),
      columnKind: "utf16CodeUnits",
      results: this.results,
    };
    return `${JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] } satisfies Sarif.Log)}\n`;
  }

  private report(problem: Problem, isWarning = false): void {
    const { rule, site, details = [], related = [] } = problem;
    if (this.results.length >= MOST.results) return void this.leftOut++;
    if (!this.rules.includes(rule)) this.rules.push(rule);
    const path = this.stepsLeft > 0 ? abridged(problem.path ?? []) : [];
    this.stepsLeft -= path.length;
    const steps = path.map((step) => ({ location: this.remark(step) }));
    const relatedLocations = related
      .slice(0, MOST.related)
      .map((each, index) => ({ id: index + 1, ...this.remark(each) }));
    this.results.push({
      ruleId: rule,
      ruleIndex: this.rules.indexOf(rule),
      level: isWarning ? "warning" : ruleOf(rule).level,
      message: message(problem.message, ...details),
      locations: [this.location(site)],
      ...(relatedLocations.length > 0 && { relatedLocations }),
      ...(steps.length > 0 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
      partialFingerprints: { "whynet/v1": this.fingerprint(problem) },
    });
  }

  /** Has no line in it, so it survives edits elsewhere in the file. */
  private fingerprint({ rule, site, identity }: Problem): string {
    const key = `${rule} ${this.artifact(site.file).uri} ${printable(identity)}`;
    const occurrence = (this.occurrences.get(key) ?? 0) + 1;
    this.occurrences.set(key, occurrence);
    return `${key} #${occurrence}`;
  }

  private artifact(file: string): Sarif.ArtifactLocation {
    return cached(this.artifacts, file, () => {
      const path = pathFrom(this.root, file);
      return isAbsolute(path) ? { uri: uriOf(path) } : { uri: uriOf(path), uriBaseId: ROOT };
    });
  }

  /** What concerns a whole file stands at its first line, since GitHub needs one. */
  private location({ file, line, column, element }: Site): Sarif.Location {
    const region = line ? { startLine: line, startColumn: column || undefined } : { startLine: 1 };
    return {
      physicalLocation: { artifactLocation: this.artifact(file), region },
      ...(element !== undefined && { logicalLocations: [{ fullyQualifiedName: printable(element), kind: "element" }] }),
    };
  }

  private remark(remark: Remark): Sarif.Location {
    return { ...this.location(remark), message: message(remark.text) };
  }
}

function descriptorOf(id: RuleId): Sarif.ReportingDescriptor {
  const { title, description, help, level } = ruleOf(id);
  return {
    id,
    name: id.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: { text: title },
    fullDescription: { text: description },
    help: { text: `${description} ${help}` },
    defaultConfiguration: { level },
    properties: { tags: ["correctness"] },
  };
}

/** In SARIF, braces mark placeholders (3.11.5) and square brackets mark links (3.11.6). */
function message(...lines: string[]): Sarif.Message {
  const escaped = lines.map((line) =>
    printable(line)
      .replace(/[{}]/g, "$&$&")
      .replace(/\\+[[\]]?|[[\]]/g, (signs) => (signs.endsWith("\\") ? signs : signs.replace(/./g, "\\$&"))),
  );
  return { text: escaped.join("\n") };
}

/** A long path keeps its start and its end. */
function abridged(path: readonly Remark[]): readonly Remark[] {
  if (path.length <= MOST.steps) return path;
  const half = MOST.steps / 2;
  const gap = { ...path[half], text: `… ${counted(path.length - MOST.steps + 1, "step")} more` };
  return [...path.slice(0, half), gap, ...path.slice(1 - half)];
}
