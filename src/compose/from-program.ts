import { indicesWhere } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { didYouMean, InputError } from "../core/errors.js";
import { inFile } from "../core/in-file.js";
import type { Action } from "../process/action.js";
import type { Name } from "../process/expression.js";
import type { Process, Program } from "../process/program.js";
import { translateProcess } from "../process/translation.js";
import { joinParts, type Address, type Composition, type Duty, type Part } from "./composition.js";

/** The processes of a program as a composition. `fileOf` tells where a process was declared. */
export function compositionOf(
  program: Program,
  fileOf?: (process: Process) => string | undefined,
  budget?: Budget,
): Composition {
  const names = program.processes.map(({ name }) => name);
  if (names.length === 0) throw new InputError('There is no process. One starts with "process Name {".');
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const address = (message: string, { name, line, column }: Name): Address => {
    const partner = indexOf.get(name);
    if (partner !== undefined) return { message, partner };
    throw new InputError(`There is no process "${name}".${didYouMean(name, names)}`, { line, column, element: name });
  };
  const dutyOf = (action: Action): Duty<Address> => {
    if (action.kind === "send")
      return { sends: address(action.message, action.partner), carries: action.args.length > 0 };
    if (action.kind === "receive")
      return { receives: address(action.message, action.partner), carries: action.targets.length > 0 };
    if (action.kind === "mark") return { marks: action.name };
    return "least" in action ? { delay: { least: action.least, most: action.most } } : {};
  };
  const parts = program.processes.map((process) => {
    const file = fileOf?.(process);
    return inFile(file, (): Part => {
      const net = translateProcess(process, budget);
      const busy = indicesWhere(net.skeleton.finalMarkings[0], (tokens) => tokens === 0);
      const duties = net.inscriptions.map(({ action }) => dutyOf(action));
      return { name: process.name, file, net, duties, busy };
    });
  });
  const composition: Composition = { language: "proc", ...joinParts(parts, budget), program, notes: [] };
  refuseMissingValues(composition);
  return composition;
}

/** A receive may ignore values, but must not take more than a send gives. */
function refuseMissingValues({ net, duties, parties }: Composition): void {
  const fewest = new Map<number, { count: number; line?: number }>();
  net.inscriptions.forEach((inscription, transition) => {
    const [action, { sends }] = [inscription.action as Action, duties[transition]];
    if (action.kind !== "send" || action.args.length >= (fewest.get(sends!)?.count ?? Infinity)) return;
    fewest.set(sends!, { count: action.args.length, line: net.skeleton.transitions[transition].origin.line });
  });
  net.inscriptions.forEach((inscription, transition) => {
    const [action, { receives, party }] = [inscription.action as Action, duties[transition]];
    const sent = fewest.get(receives!);
    if (action.kind !== "receive" || sent === undefined || action.targets.length <= sent.count) return;
    const { line, column } = net.skeleton.transitions[transition].origin;
    const message = `This takes more values from "${action.message}" than the ${sent.count} that line ${sent.line} sends.`;
    throw new InputError(message, { line, column, file: parties[party].file });
  });
}
