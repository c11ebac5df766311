import { cached } from "../core/arrays.js";
import { counted } from "../core/wording.js";
import { escapeXml } from "../formats/xml/escape.js";
import { assessAll, type AnyResult } from "./pipeline/assess.js";
import type { Assessment, Problem, Site } from "./pipeline/assessment.js";
import { pathFrom, type PipelineOptions } from "./pipeline/paths.js";
import { printable } from "./text/style.js";

const ELEMENTS = { holds: undefined, violated: "failure", unknown: "skipped", error: "error" } as const;
/** Lines of one failure, and characters of all failures, after which only messages are given. */
const MOST = { lines: 1000, characters: 20_000_000 };

interface Suite {
  readonly name: string;
  readonly cases: string[];
  readonly counts: Record<Assessment["outcome"], number>;
  /** How often each name of a test case was met. */
  readonly names: Map<string, number>;
  readonly warnings: string[];
  seconds: number;
}

/** The results as the text of a JUnit XML file. */
export function toJunit(results: AnyResult | Iterable<AnyResult>, options: PipelineOptions = {}): string {
  const report = new JunitReport(options);
  for (const assessment of assessAll(results)) report.add(assessment);
  return report.text();
}

/** A suite for each file, with a test case for each question. Ant's schema and Jenkins' both accept it. */
export class JunitReport {
  private readonly timestamp = new Date().toISOString().slice(0, "2000-01-01T00:00:00".length);
  private readonly suites = new Map<string, Suite>();
  private readonly paths = new Map<string, string>();
  private charactersLeft = MOST.characters;

  constructor(private readonly options: PipelineOptions = {}) {}

  add({ command, file, question, outcome, seconds = 0, problems, warnings = [] }: Assessment): void {
    const suite = cached(this.suites, this.pathOf(file), () => ({
      name: printable(this.pathOf(file)).trim() || "?",
      cases: [],
      counts: { holds: 0, violated: 0, unknown: 0, error: 0 },
      names: new Map(),
      warnings: [],
      seconds: 0,
    }));
    suite.counts[outcome]++;
    suite.seconds += seconds;
    if (warnings.length > 0) suite.warnings.push(this.describe(warnings));
    // GitLab shows only one of the test cases that share a name.
    const name = question === undefined ? suite.name : `${suite.name}: ${question}`;
    const count = (suite.names.get(name) ?? 0) + 1;
    suite.names.set(name, count);
    const attributes = {
      classname: `whynet.${command}`,
      name: count > 1 ? `${name} (${count})` : name,
      time: seconds.toFixed(3),
    };
    const kind = ELEMENTS[outcome];
    suite.cases.push(element("testcase", attributes, kind && this.complaint(kind, problems)));
  }

  text(): string {
    const suites = [...this.suites.values()].map(({ name, cases, counts, warnings, seconds }, id) => {
      const tally = { tests: cases.length, failures: counts.violated, errors: counts.error, skipped: counts.unknown };
      const place = { timestamp: this.timestamp, hostname: "localhost" };
      const content = ["<properties/>", ...cases, element("system-out", {}, warnings.join("\n")), "<system-err/>"];
      const attributes = { name, package: "whynet", id, ...tally, time: seconds.toFixed(3), ...place };
      return `  ${element("testsuite", attributes, `\n    ${content.join("\n    ")}\n  `)}\n`;
    });
    return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.join("")}</testsuites>\n`;
  }

  private complaint(kind: string, problems: readonly Problem[]): string {
    const [{ rule, message }] = problems;
    const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : "";
    return element(
      kind,
      { ...(kind !== "skipped" && { type: rule }), message: message + more },
      this.describe(problems),
    );
  }

  private describe(problems: readonly Problem[]): string {
    if (this.charactersLeft <= 0) return "";
    const lines = problems.flatMap(({ site, message, details = [], path = [] }) => [
      `${this.placeOf(site)}: ${printable(message)}`,
      ...details.map((detail) => `  ${printable(detail)}`),
      ...path.map((step, index) => `    ${index + 1}. ${printable(step.text)} (${this.placeOf(step)})`),
    ]);
    const more = lines.length > MOST.lines ? [`… and ${counted(lines.length - MOST.lines, "line")} more`] : [];
    const text = [...lines.slice(0, MOST.lines), ...more]
      .map((line) => escapeXml(line).replaceAll("&quot;", '"'))
      .join("\n");
    this.charactersLeft -= text.length;
    return text;
  }

  private placeOf({ file, line, column }: Site): string {
    return [printable(this.pathOf(file)), line, line && column].filter(Boolean).join(":");
  }

  private pathOf(file: string): string {
    return cached(this.paths, file, () => pathFrom(this.options.root ?? ".", file));
  }
}

/** `content` is XML. */
function element(name: string, attributes: Record<string, string | number>, content = ""): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(printable(String(value)))}"`);
  return content === "" ? `<${name}${pairs.join("")}/>` : `<${name}${pairs.join("")}>${content}</${name}>`;
}
