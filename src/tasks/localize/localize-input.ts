import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { isBpel } from "../../formats/bpel/model.js";
import { parseProc } from "../../formats/proc/parse.js";
import { checkNotEmpty, formatOf, readModel } from "../../formats/read.js";
import { soleProcess, type Process, type Program } from "../../process/program.js";
import { checkTypes } from "../../process/types/check.js";
import type { TypedProcess } from "../../process/types/typed.js";
import { withDisk } from "../disk.js";
import { loadText } from "../input.js";
import { sourceName, type Source, type TaskOptions } from "../task.js";

export interface SubjectOptions extends TaskOptions {
  /** For a BPEL process. By default, the file beside it that has its name and ends in `.contracts`. */
  readonly contracts?: Source;
}

export interface Subject {
  readonly process: TypedProcess;
  readonly text: string;
  /** The file that holds the contracts, unless the model does. */
  readonly contracts?: string;
}

export async function loadSubject(source: Source, options: SubjectOptions, budget: Budget): Promise<Subject> {
  const [name, text] = [sourceName(source), loadText(source)];
  checkNotEmpty(text);
  const format = formatOf(name, text, options.format);
  if (format.name === "proc") {
    if (options.contracts !== undefined)
      throw new InputError("--contracts is for a BPEL process. A .proc file holds its own.");
    const program = parseProc(text, budget);
    return { process: checkTypes(program, contracted(program)), text };
  }
  const model = format.name === "bpel" ? await readModel(name, text, withDisk(options), budget) : undefined;
  if (!model || !isBpel(model))
    throw new InputError(`localize reads .proc and BPEL processes; ${format.title} models have no contracts.`);
  const given = options.contracts ?? contractsBeside(source);
  if (given === undefined)
    throw new InputError(
      `A BPEL process needs its contracts in "${basename(contractsPath(name))}" beside it, or in the file that --contracts names.`,
    );
  const contracts = sourceName(given);
  const program = await inFile(contracts, async () => {
    const read = parseProc(loadText(given), budget);
    const { body, name } = contracted(read);
    if (body.length > 0)
      throw new InputError(`The body of "${name}" must be empty here: the BPEL process takes its place.`, {
        line: body[0].origin.line,
      });
    checkTypes(read, contracted(read));
    return read;
  });
  const { withBpelBody } = await import("../../localize/from-bpel.js");
  return { process: checkTypes(program, withBpelBody(model.bpel, program, contracted(program))), text, contracts };
}

/** The file of contracts beside a BPEL process on the disk, if there is one. */
export function contractsBeside(source: Source): string | undefined {
  if (typeof source !== "string") return undefined;
  const path = contractsPath(source);
  return [path, path.replace(/contracts$/, "CONTRACTS")].find((each) => existsSync(each));
}

function contractsPath(process: string): string {
  return `${process.replace(/\.[^./\\]*$/, "")}.contracts`;
}

/** The only process, or the only one that has a contract. */
function contracted(program: Program): Process {
  const processes = program.processes.filter(({ requires, ensures }) => requires.length + ensures.length > 0);
  return soleProcess(processes.length === 1 ? { ...program, processes } : program, "localize", []);
}
