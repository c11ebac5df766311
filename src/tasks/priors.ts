import { existsSync } from "node:fs";
import { InputError } from "../core/errors.js";
import { inFile } from "../core/in-file.js";
import type { Priors } from "../diagnose/ranking.js";
import { readJson } from "../formats/wiring/json.js";
import { loadText } from "./input.js";

/** A service, a separator and a rate, either of them perhaps in quotes. The rate may end in a percent sign. */
const ENTRY = /^"?(.*?)"?\s*[=,;:\t]\s*"?(\d*[.,]?\d+(?:e-?\d+)?)\s*(%?)"?$/i;

/** Failure rates from a list such as `A=0.1,B=2%`, or from a file: a JSON object, or a service and a rate a line. */
export function loadPriors(listOrPath: string): Priors {
  const isInline = /=|^\s*\{/.test(listOrPath) && !existsSync(listOrPath);
  const file = isInline ? undefined : listOrPath;
  const text = isInline ? listOrPath : loadText(listOrPath);
  if (/^\s*\{/.test(text)) return inFile(file, () => readJson(text, "Priors in braces")) as Priors;
  const rates: [string, number][] = [];
  text.split(isInline ? "," : /\r\n?|\n/).forEach((line, index) => {
    const entry = line.length < 1000 ? ENTRY.exec(line.trim().replace(/ +/g, " ")) : null;
    const isHeading = !isInline && rates.length === 0 && !/[=,;:\t]\s*"?[-\d.]/.test(line);
    if (entry !== null) rates.push([entry[1], Number(entry[2].replace(",", ".")) / (entry[3] ? 100 : 1)]);
    else if (/[^\s,;]/.test(line) && !isHeading) {
      const site = isInline ? {} : { file, line: index + 1 };
      throw new InputError(
        `Expected a service and its failure rate, such as "Pay=0.02", but found "${line.slice(0, 80)}".`,
        site,
      );
    }
  });
  if (rates.length === 0) throw new InputError("The priors hold no failure rate.", { file });
  return Object.fromEntries(rates);
}
