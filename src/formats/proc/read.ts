import type { Budget } from "../../core/budget.js";
import { soleProcess, type Program } from "../../process/program.js";
import type { ProcessNet } from "../../process/action.js";
import { translateProcess } from "../../process/translation.js";
import type { Model } from "../model.js";
import { parseProc } from "./parse.js";

export interface ProcModel extends Model {
  readonly program: Program;
  readonly coloured: ProcessNet;
}

/** A file with one process that exchanges no messages. Its `net` is the flow of control, without the data. */
export function readProc(text: string, budget?: Budget): ProcModel {
  const program = parseProc(text, budget);
  const coloured = translateProcess(soleProcess(program, "This command", ["send", "receive", "pick"]), budget);
  const notes = [];
  if (coloured.inscriptions.some(({ action }) => action.kind === "branch")) {
    notes.push("Only the flow of control is read: each condition may go either way.");
  }
  const { processes, services, properties, measures } = program;
  const hasContract = [...processes, ...services].some(({ requires, ensures }) => requires.length + ensures.length > 0);
  if (hasContract) notes.push('This command does not check "requires" and "ensures".');
  if (properties.length + measures.length > 0)
    notes.push('This command does not check "assert", "possible" and "measure".');
  return { net: coloured.skeleton, notes, program, coloured };
}
