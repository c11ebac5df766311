import { InputError } from "../../core/errors.js";
import { NOT_UTF8, UNDECODED } from "../text.js";

/** A service, a separator and a rate, either of them perhaps in quotes. The rate may end in a percent sign. */
const ENTRY = /^"?(.*?)"?\s*[=,;:\t]\s*"?(\d*[.,]?\d+(?:e-?\d+)?)\s*(%?)"?$/i;
const RATE = /^(\d*[.,]?\d+(?:e-?\d+)?) ?(%?)$/i;
const REMARK = /^(#|\/\/|```|$)/;
/** A second cell that is meant as a rate, so that its row is no heading. */
const BROKEN_RATE = /\d|^(n\/?a|nan|-?inf(inity)?|null|none|#.*|[-?]*)$/i;
const LONGEST_LINE = 1000;

/** A service and its rate on each line. Titles and a heading may come first. Errors have no line unless `isFile`. */
export function readRates(lines: readonly string[], isFile: boolean): Map<string, number> {
  const rates = new Map<string, number>();
  const rows = lines.map((line) => line.slice(0, LONGEST_LINE).normalize("NFKC").trim().replace(/ +/g, " "));
  const first = rows.findIndex((row) => !REMARK.test(row) && entryIn(row) !== undefined);
  rows.forEach((row, index) => {
    const refusal = (message: string): InputError => new InputError(message, isFile ? { line: index + 1 } : {});
    if (REMARK.test(row.replace(/^[,;\s]+/, ""))) return;
    const entry = entryIn(lines[index].length > LONGEST_LINE ? "" : row);
    if (entry === undefined) {
      const [, second = "heading"] = cellsIn(row);
      if (isFile && (first < 0 || index < first) && !BROKEN_RATE.test(second)) return;
      throw refusal(`Expected a service and its failure rate, such as "Pay=0.02", but found "${row.slice(0, 80)}".`);
    }
    const [name, rate] = entry;
    if (name.includes(UNDECODED)) throw refusal(NOT_UTF8);
    if ((rates.get(name) ?? rate) !== rate) throw refusal(`"${name}" has two failure rates.`);
    rates.set(name, rate);
  });
  return rates;
}

/** In a wider table, the rate is the only number of its row, and the service is the first other cell. */
function entryIn(row: string): [name: string, rate: number] | undefined {
  const rateOf = (digits: string, percent: string): number => Number(digits.replace(",", ".")) / (percent ? 100 : 1);
  const entry = ENTRY.exec(row.replace(/^[,;\s]+/, ""));
  if (entry !== null) return [entry[1], rateOf(entry[2], entry[3])];
  const cells = cellsIn(row).filter((cell) => cell !== "");
  const numbers = cells.map((cell) => RATE.exec(cell)).filter((match) => match !== null);
  const name = cells.find((cell) => !RATE.test(cell));
  return numbers.length === 1 && name !== undefined ? [name, rateOf(numbers[0][1], numbers[0][2])] : undefined;
}

function cellsIn(row: string): string[] {
  const separator = ["\t", ";", ",", "=", ":"].find((each) => row.includes(each)) ?? ",";
  return row.split(separator).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}
