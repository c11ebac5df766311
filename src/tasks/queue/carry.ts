import { readFileSync } from "node:fs";
import { Budget, withinBudget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { recordingFiles, type FileRecord, type Files } from "../../formats/files.js";
import { formatOf } from "../../formats/read.js";
import type { CheckOptions } from "../check/checking.js";
import type { DiagnoseOptions } from "../diagnose/diagnose.js";
import { DISK } from "../disk.js";
import { isFormulaFile } from "../check/formula-input.js";
import { isSystemError } from "../file-errors.js";
import { loadText } from "../input.js";
import type { Order } from "../jobs/job.js";
import { contractsBeside } from "../localize/localize-input.js";
import type { LocalizeOptions } from "../localize/localize.js";
import { loadPriors } from "../diagnose/priors.js";
import { sourceName, type Source } from "../task.js";

type Content = { readonly name: string; readonly content: string };
type Options = CheckOptions & LocalizeOptions & DiagnoseOptions & { readonly trace?: Source };

interface Model {
  readonly input: Content;
  readonly files: FileRecord;
  readonly isBpel: boolean;
}

/** Puts into orders all that they would read from the disk. */
export class Carrier {
  /** The batches of a log share their process, which is read once. */
  private latest: { readonly source: Source; readonly model: Model } | undefined;

  constructor(private readonly files: Files = DISK) {}

  /** Undefined if a file is out of reach. The job itself then says best what is wrong. */
  async carry(order: Order): Promise<Order | undefined> {
    const options: Options = order.options;
    const { priors, trace } = options;
    try {
      if (this.latest?.source !== order.input)
        this.latest = { source: order.input, model: await this.read(order.input, options) };
      const { input, files, isBpel } = this.latest.model;
      const seeksContracts = order.command === "localize" && isBpel;
      const contracts = options.contracts ?? (seeksContracts ? contractsBeside(order.input) : undefined);
      const carried = {
        contracts: contracts === undefined ? undefined : contentOf(contracts),
        priors: typeof priors === "string" ? loadPriors(priors) : priors,
        trace:
          trace === undefined ? undefined : { name: sourceName(trace), content: bytesOf(trace).toString("base64") },
      };
      return { command: order.command, input, files, options: { ...options, ...carried } };
    } catch (error) {
      if (error instanceof InputError || isSystemError(error)) return undefined;
      throw error;
    }
  }

  private async read(source: Source, { format, formula, timeout }: Options): Promise<Model> {
    const input = contentOf(source);
    const files: FileRecord = { contents: [], folders: [] };
    const recording = recordingFiles(this.files, files);
    if (formula !== undefined && isFormulaFile(formula) && "problem" in recording.read(formula))
      throw new InputError("The formula file cannot be read.");
    const isBpel = formatOf(input.name, input.content, format).name === "bpel";
    if (isBpel) {
      const { readDocuments } = await import("../../formats/bpel/documents.js");
      const read = await withinBudget(() =>
        readDocuments(input.content, input.name, recording, new Budget({ timeout })),
      );
      if (read instanceof Error) throw new InputError(read.message);
    }
    return { input, files, isBpel };
  }
}

function contentOf(source: Source): Content {
  return { name: sourceName(source), content: loadText(source) };
}

function bytesOf(source: Source): Buffer {
  return typeof source === "string" ? readFileSync(source) : Buffer.from(source.content);
}
