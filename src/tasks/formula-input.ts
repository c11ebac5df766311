import { InputError } from "../core/errors.js";
import { isPredicate, type Formula } from "../logic/formula.js";
import type { Net } from "../net/net.js";
import { loadText } from "./input.js";

export interface FormulaOptions {
  /** A formula in LoLA's syntax, or the path of a `.task` or `.formula` file that holds one. */
  readonly formula?: string;
  /** What to ask of a formula without temporal operators: `EF` (the default), `AG` or `AG EF`. */
  readonly ask?: string;
}

const QUESTIONS = ["EF", "AG", "AGEF"];

export async function loadFormula(
  { formula, ask }: FormulaOptions,
  net: Net,
): Promise<{ text: string; parsed: Formula } | undefined> {
  if (formula === undefined) return undefined;
  const operators = (ask ?? "EF").replaceAll(" ", "").toUpperCase();
  if (!QUESTIONS.includes(operators)) throw new InputError(`Cannot ask "${ask}"; ask EF, AG or "AG EF".`);
  const { parseFormula } = await import("../formats/lola/formula.js");
  const isFile = /^[^<>=]*\.(task|formula)$/i.test(formula);
  const parsed = isFile ? parseFormula(loadText(formula), net, formula) : parseFormula(formula, net, "--formula");
  if (!isPredicate(parsed)) {
    if (ask !== undefined)
      throw new InputError("--ask is for a formula without temporal operators, and this one has its own.");
    return { text: formula, parsed };
  }
  const asked = ([...operators] as ("A" | "E" | "F" | "G")[]).reduceRight<Formula>(
    (operand, op) => ({ op, operand }),
    parsed,
  );
  return { text: `${ask ?? "EF"} (${formula})`, parsed: asked };
}
