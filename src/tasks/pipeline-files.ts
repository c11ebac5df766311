import { resolve } from "node:path";
import { InputError } from "../core/errors.js";
import { formatByExtension, formatByRoot } from "../formats/read.js";
import { rootName } from "../formats/xml/root.js";
import { JunitReport } from "../report/junit.js";
import { assess } from "../report/pipeline/assess.js";
import { SarifLog } from "../report/sarif.js";
import { DISK } from "./disk.js";
import { writeOutput } from "./output.js";
import type { BadInput } from "./task.js";

export interface PipelineFileOptions {
  /** The file for the results as SARIF, or `-` for standard output. */
  readonly sarif?: string;
  /** The same for JUnit XML. */
  readonly junit?: string;
}

const STANDARD_OUTPUT = "-";
const OTHER_INPUT = /\.(jsonl|ndjson|[ct]sv|xes|gz|wsdl|xsd|inc|contracts|task|formula|path|mmd|fsm)$/i;

/** Collects the results of a command, and writes the files that the options ask for. */
export class PipelineFiles {
  /** Why the options will not do. The command should then end before it starts its work. */
  readonly refusal: BadInput | undefined;
  private readonly writers: { readonly path: string; readonly writer: SarifLog | JunitReport }[] = [];
  private readonly inputs = new Set<string>();

  constructor({ sarif, junit }: PipelineFileOptions) {
    if (sarif !== undefined) this.writers.push({ path: sarif, writer: new SarifLog() });
    if (junit !== undefined) this.writers.push({ path: junit, writer: new JunitReport() });
    const paths = this.writers.map(({ path }) => path);
    const model = paths.find(mayBeInput);
    if (model !== undefined)
      this.refusal = refusal(model, "This looks like a model or a log, so no results are written to it.");
    else if (paths.length === 2 && resolve(paths[0]) === resolve(paths[1]))
      this.refusal = refusal(paths[0], "--sarif and --junit need a file each.");
  }

  /** What has no verdict, such as the summary of a log, is passed over. */
  add(result: object): void {
    for (const assessment of assess(result) ?? []) {
      this.inputs.add(assessment.file);
      for (const { writer } of this.writers) writer.add(assessment);
    }
  }

  /** Returns what could not be written. */
  async finish(): Promise<BadInput[]> {
    if (this.refusal) return [this.refusal];
    const inputs = new Set([...this.inputs].map((input) => resolve(input)));
    const failures: BadInput[] = [];
    for (const { path, writer } of this.writers) {
      try {
        if (path === STANDARD_OUTPUT) process.stdout.write(writer.text());
        else if (inputs.has(resolve(path))) throw new InputError("This is an input, so no results are written to it.");
        else await writeOutput(path, writer.text());
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        failures.push(refusal(path, error.message));
      }
    }
    return failures;
  }
}

/** `--junit models/*.xml` must not cost the user the first of them. */
function mayBeInput(path: string): boolean {
  if (formatByExtension(path) !== undefined || OTHER_INPUT.test(path)) return true;
  const earlier = /\.xml$/i.test(path) ? DISK.read(path) : undefined;
  if (earlier === undefined || "problem" in earlier) return false;
  return formatByRoot(rootName(earlier.text) ?? "", earlier.text) !== undefined;
}

function refusal(path: string, message: string): BadInput {
  return { model: path, error: { message } };
}
