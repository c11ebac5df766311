import { existsSync } from "node:fs";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import type { Priors } from "../../diagnose/ranking.js";
import { parseLocatedJson, refuseLongSettings } from "../../formats/located-json.js";
import { readRates } from "../../formats/settings/rates.js";
import { loadText } from "../input.js";

/** Failure rates from a list such as `A=0.1,B=2%`, or from a file: a JSON object, or a service and a rate a line. */
export function loadPriors(listOrPath: string): Priors {
  const isInline = /=|^\s*\{/.test(listOrPath) && !existsSync(listOrPath);
  const file = isInline ? undefined : listOrPath;
  const text = isInline ? listOrPath : inFile(file, () => loadText(listOrPath));
  const what = "The list of priors";
  inFile(file, () => refuseLongSettings(text, what));
  if (/^\s*\{/.test(text)) return inFile(file, () => parseLocatedJson(text, what)) as Priors;
  const rates = inFile(file, () => readRates(text.split(isInline ? "," : /\r\n?|\n/), !isInline));
  if (rates.size === 0) throw new InputError("The priors hold no failure rate.", { file });
  return Object.fromEntries(rates);
}
