import { InputError } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";
import { grouped } from "../../core/wording.js";

const LONGEST_TEXT = 5_000_000;

/** A step of a communicating machine. */
export interface Move extends Location {
  readonly from: number;
  readonly to: number;
  readonly sends: boolean;
  readonly message: string;
  /** The name of another machine. */
  readonly partner: string;
}

/** A finite automaton that sends and receives. It has ended in a state without moves. */
export interface Machine extends Location {
  readonly name: string;
  /** Their names. */
  readonly states: readonly string[];
  readonly initial: number;
  readonly moves: readonly Move[];
}

export const MACHINE_FORMATS = ["fsm", "local-types"] as const;
export type MachineFormat = (typeof MACHINE_FORMATS)[number];

/** The lines without their comments. */
export function statementLines(text: string): string[] {
  if (text.length > LONGEST_TEXT)
    throw new InputError(`A file of machines can have at most ${grouped(LONGEST_TEXT)} characters.`);
  return text.split(/\r\n?|\n/).map((line) => line.split("--", 1)[0]);
}

/** Both formats are saved as `.txt`, so their first words tell them apart. */
export function machineFormatOf(text: string): MachineFormat | undefined {
  const start = statementLines(text.slice(0, 100_000)).join(" ").trimStart();
  return /^\.outputs\b/i.test(start) ? "fsm" : /^[\p{L}\p{N}_]+\s*:/u.test(start) ? "local-types" : undefined;
}
