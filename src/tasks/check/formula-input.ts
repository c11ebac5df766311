import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import type { ReadOptions } from "../../formats/model.js";
import { isPredicate, type Formula } from "../../logic/formula.js";
import type { Net } from "../../net/net.js";
import { loadText } from "../input.js";

export interface FormulaOptions {
  /** A formula in LoLA's syntax, or the path of a `.task` or `.formula` file that holds one. */
  readonly formula?: string;
  /** What to ask of a formula without temporal operators: `EF` (the default), `AG` or `AG EF`. */
  readonly ask?: string;
}

const QUESTIONS = ["EF", "AG", "AGEF"];

export function isFormulaFile(formula: string): boolean {
  return /^[^<>=]*\.(task|formula)$/i.test(formula);
}

/** Where the option `files` is given, nothing else is read. */
function textOf(path: string, files: ReadOptions["files"]): string {
  const content = files?.read(path) ?? { text: loadText(path) };
  if ("problem" in content) throw new InputError(`Cannot read "${path}": ${content.problem}.`);
  return content.text;
}

export async function loadFormula(
  { formula, ask, files }: FormulaOptions & ReadOptions,
  net: Net,
  budget?: Budget,
): Promise<{ text: string; parsed: Formula } | undefined> {
  if (formula === undefined) return undefined;
  const operators = (ask ?? "EF").replaceAll(" ", "").toUpperCase();
  if (!QUESTIONS.includes(operators)) throw new InputError(`Cannot ask "${ask}"; ask EF, AG or "AG EF".`);
  const { parseFormula } = await import("../../formats/lola/formula.js");
  const parsed = isFormulaFile(formula)
    ? parseFormula(
        inFile(formula, () => textOf(formula, files)),
        net,
        formula,
        budget,
      )
    : parseFormula(formula, net, "--formula", budget);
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
