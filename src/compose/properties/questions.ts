import { errorIn } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";
import type { Temporal } from "../../logic/temporal.js";
import { operandsOf, type Expression } from "../../process/expression.js";
import type { Property } from "../../process/program.js";
import type { Composition } from "../composition.js";
import type { Clocks } from "../time/clocks.js";
import { DurationMonitor, durationsIn, isAboutIntervals, readIntervals } from "../time/duration-calculus.js";
import { Vocabulary, type Atom } from "./atoms.js";
import { ignoresOtherSteps, LtlWriter } from "./ltl.js";
import type { Monitor } from "./monitor.js";

const LARGEST_FORMULA = 20_000;

/** The runs on which a property has one value. */
export interface Quarry {
  readonly formula: Temporal;
  readonly atoms: readonly Atom[];
  readonly monitor?: (clocks: Clocks) => Monitor;
  /** Only the steps that change an atom matter to it, and their order. */
  readonly allowsReduction: boolean;
}

/** A property of every run (`assert`) or of some (`possible`). */
export interface Question {
  readonly name: string;
  readonly kind: "assert" | "possible";
  readonly line?: number;
  /** The conditions on values in it, as `Meaning.atom` gets them. */
  readonly conditions: readonly Expression[];
  /** The times that it names, in seconds. */
  readonly durations: readonly number[];
  /** A sentence on a run with the given value. */
  describe(value: boolean): string;
  quarry(wanted: boolean): Quarry;
}

/** Throws an `InputError` for a name that the composition lacks. */
export function questionOf(composition: Composition, { name, kind, line, formula }: Property): Question {
  if (unfoldedSize(formula) > LARGEST_FORMULA) {
    const message = `"${name}" has more than ${grouped(LARGEST_FORMULA)} parts, where each "iff" doubles its sides.`;
    throw errorIn(formula, message);
  }
  const vocabulary = new Vocabulary(composition);
  const [against, inFavour] = [false, true].map((wanted): Quarry => {
    const writer = new LtlWriter(vocabulary);
    if (isAboutIntervals(formula)) {
      const intervals = readIntervals(formula, writer, wanted);
      return watchedFor(wanted, writer, (clocks) => new DurationMonitor(intervals, clocks), false);
    }
    const written = writer.write(formula, wanted);
    return {
      formula: wanted ? written : { op: "not", operand: written },
      atoms: writer.atoms,
      allowsReduction: ignoresOtherSteps(written, writer.atoms),
    };
  });
  return {
    name,
    kind,
    line,
    conditions: against.atoms.flatMap((atom) => (atom.kind === "data" ? [atom.condition] : [])),
    durations: durationsIn(formula),
    describe: (value) => `"${name}" is ${value} on this run`,
    quarry: (wanted) => (wanted ? inFavour : against),
  };
}

/** An endless run counts as accepted if all its long enough beginnings are. */
export function watchedFor(
  wanted: boolean,
  writer: LtlWriter,
  monitor: (clocks: Clocks) => Monitor,
  allowsReduction: boolean,
): Quarry {
  const [accepts, won, lost] = (["accepts", "won", "lost"] as const).map((asks) =>
    writer.atom({ kind: "monitor", asks }),
  );
  const open: Temporal = { op: "not", operand: wanted ? lost : won };
  const staying: Temporal = { op: "F", operand: { op: "G", operand: accepts } };
  const inTheEnd: Temporal = wanted ? staying : { op: "not", operand: staying };
  const formula: Temporal = {
    op: "or",
    operands: [
      { op: "U", left: open, right: wanted ? won : lost },
      { op: "and", operands: [{ op: "G", operand: open }, inTheEnd] },
    ],
  };
  return { formula, atoms: writer.atoms, monitor, allowsReduction };
}

function unfoldedSize(formula: Expression): number {
  const below = operandsOf(formula).reduce((sum, operand) => sum + unfoldedSize(operand), 0);
  return 1 + below * (formula.kind === "binary" && formula.operator === "iff" ? 2 : 1);
}
