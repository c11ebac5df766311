import { InputError } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { shown } from "./lines.js";
import type { DecimalMark } from "./options.js";

/** Digits that a number holds exactly. A longer cell is an id, and stays text. */
const MOST_DIGITS = 15;
const LONGEST_NUMBER = 40;
const MAYBE_NUMBER = /^[-+−]?[.,]?\d[\d.,' ’\u00a0\u202f]*(e[-+]\d+)?$/i;
/** Accountants write -3 as (3) or 3-. */
const DEBIT = /^(?:\((\d[\d.,]*)\)|(\d[\d.,]*)-)$/;

function numberPattern(mark: string, groupMark: string): RegExp {
  const whole = `0|[1-9]\\d*|[1-9]\\d{0,2}(?:[${groupMark}' ’\\u00a0\\u202f]\\d{3})+|`;
  return new RegExp(`^([-+−]?)(${whole})(?:[${mark}](\\d+))?(e[-+]\\d+)?$`, "i");
}

const PATTERNS = { point: numberPattern(".", ","), comma: numberPattern(",", ".") };

/** The number that the cell spells with this decimal mark; its digits if they are too many. */
function numberIn(cell: string, mark: DecimalMark): number | string | undefined {
  const match = PATTERNS[mark].exec(cell);
  if (!match) return undefined;
  const [, sign, whole, fraction = "", exponent = ""] = match;
  const digits = whole.replace(/\D/g, "");
  const decimals = fraction.replace(/0+$/, "");
  const text = `${sign === "" || sign === "+" ? "" : "-"}${digits || 0}${decimals && "."}${decimals}${exponent}`;
  const isExact = digits.length + decimals.length <= MOST_DIGITS || String(Number(text)) === text;
  return isExact && Number.isFinite(Number(text)) && Math.abs(Number(text)) < 2 ** 53 ? Number(text) + 0 : text;
}

/** Gives the cells of one CSV file their types. Whether 1,234 is about one or over a thousand, other cells tell. */
export class Cells {
  private readonly seen = new Set<DecimalMark>();
  /** A file with semicolons between cells is likely to come from a place where a point groups thousands. */
  pointMayGroup = false;

  constructor(private readonly given?: DecimalMark) {}

  /** Notes the decimal mark of a cell that only one mark makes a number. */
  observe(cell: string): void {
    if (this.seen.size === 2 || !mayBeNumber(cell) || !/[.,]/.test(cell) || /^\d+(\.\d{3}){3}$/.test(cell)) return;
    const [point, comma] = [PATTERNS.point.test(cell), PATTERNS.comma.test(cell)];
    if (point !== comma) this.seen.add(point ? "point" : "comma");
  }

  /** Call it once every cell has been observed. */
  typed(cell: string, line: number): Value {
    const debit = cell.length <= LONGEST_NUMBER ? DEBIT.exec(cell) : null;
    if (debit) {
      const amount = this.typed(debit[1] ?? debit[2], line);
      return typeof amount === "number" ? 0 - amount : cell;
    }
    if (!mayBeNumber(cell)) return /^(true|false)$/i.test(cell) ? cell.length === 4 : cell;
    if (/^[1-9]\d{0,14}$/.test(cell)) return Number(cell);
    if (this.given) return numberIn(cell, this.given) ?? cell;
    const [point, comma] = [numberIn(cell, "point"), numberIn(cell, "comma")];
    if (point === undefined && !cell.includes(",") && !this.seen.has("comma")) return cell;
    if (point === undefined || comma === undefined || point === comma) return point ?? comma ?? cell;
    if (this.seen.size === 1) return this.seen.has("point") ? point : comma;
    if (this.seen.size === 0 && cell.includes(".") && !this.pointMayGroup) return point;
    throw new InputError(`${shown(cell)} can be ${point} or ${comma}. Give --decimal point or --decimal comma.`, {
      line,
    });
  }
}

function mayBeNumber(cell: string): boolean {
  return cell.length <= LONGEST_NUMBER && MAYBE_NUMBER.test(cell);
}

/** A cell without the padding around it, or the formula with which spreadsheets are told to keep it as text. */
export function cleaned(cell: string): string | undefined {
  const text = cell.trim();
  return (text.startsWith('="') && text.endsWith('"') ? text.slice(2, -1) : text) || undefined;
}
