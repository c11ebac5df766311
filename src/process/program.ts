import { InputError } from "../core/errors.js";
import type { Origin } from "../core/origin.js";
import type { Expression, Name, Type } from "./expression.js";
import { activitiesIn, type Activity, type Block } from "./tree.js";

export interface Parameter extends Name {
  readonly type?: Type;
}

export interface Contract {
  readonly returns?: Type;
  readonly requires: readonly Expression[];
  /** These call the returned value `result`. */
  readonly ensures: readonly Expression[];
}

export interface Service extends Name, Contract {
  /** Missing if the declaration does not list them. */
  readonly parameters?: readonly Parameter[];
  /** It is never at fault. */
  readonly trusted: boolean;
  /** When correct, it gives the same answer to the same inputs. */
  readonly deterministic: boolean;
}

export interface Process<Own = never> extends Contract {
  readonly name: string;
  readonly origin: Origin;
  readonly parameters: readonly Parameter[];
  readonly body: Block<Own>;
}

/** What must hold in every run (`assert`), or in some (`possible`). */
export interface Property extends Name {
  readonly kind: "assert" | "possible";
  readonly formula: Expression;
}

/** Asks for the least and the greatest time between two events. */
export interface Measure extends Name {
  readonly from: Expression;
  readonly to: Expression;
}

/** All that a `.proc` file declares. */
export interface Program {
  readonly types: readonly Name[];
  readonly services: readonly Service[];
  readonly processes: readonly Process[];
  readonly assumptions: readonly Expression[];
  readonly properties: readonly Property[];
  readonly measures: readonly Measure[];
}

/** The program's only process. Throws if it has several, or an activity of a kind that `purpose` cannot handle. */
export function soleProcess(program: Program, purpose: string, refused: readonly Activity["kind"][]): Process {
  const [process, second] = program.processes;
  if (process === undefined) throw new InputError('The file has no process. One starts with "process Name {".');
  if (second !== undefined) {
    const { line, column } = second.origin;
    throw new InputError(`${purpose} takes one process, but "${second.name}" is a second one.`, { line, column });
  }
  const activity = activitiesIn(process.body).find(({ kind }) => refused.includes(kind));
  if (activity === undefined) return process;
  const { line, column } = activity.origin;
  throw new InputError(`${purpose} does not support "${activity.kind}".`, { line, column });
}
