import { CsvError, parse } from "csv-parse/sync";
import { checkValues, LONGEST_RECORD, MOST_LINES_IN_ROW } from "./limits.js";

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
  /** Why the line is no row; `cells` is then a guess. */
  readonly fault?: string;
}

const UNCLOSED = 'A quoted cell is not closed, or text follows its closing quote. Inside quotes, write a quote as "".';

/** The cells of one row, or undefined if its quotes do not add up. */
export function cellsOf(text: string, separator: string): string[] | undefined {
  return text.includes('"') ? parsed([text], separator)?.[0] : text.split(separator);
}

function parsed(texts: readonly string[], separator: string): string[][] | undefined {
  try {
    const rows = parse(texts.join("\n"), {
      delimiter: separator,
      record_delimiter: "\n",
      relax_quotes: true,
      relax_column_count: true,
      trim: separator.trim() !== "",
    });
    return rows.length === texts.length ? rows : undefined;
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}

/**
 * Groups lines into rows. A parser that met an unclosed quote would take the rest of the file for one cell, so the
 * end of each row is found first, and a line that leads to no proper end is a fault by itself.
 */
export class RowReader {
  /** The lines of a row that has not ended yet. */
  private held: string[] = [];

  constructor(
    private readonly separator: string,
    private line: number,
  ) {}

  read(more: readonly string[], last: boolean): Row[] {
    const { separator } = this;
    const lines = this.held.concat(more);
    const rows: { line: number; cells: readonly string[]; fault?: string }[] = [];
    const quoted: { readonly row: (typeof rows)[number]; readonly text: string }[] = [];
    const spoil = (row: (typeof rows)[number], text: string): void => {
      row.cells = text.replaceAll('"', "").split(separator);
      row.fault = UNCLOSED;
    };
    let at = 0;
    while (at < lines.length) {
      const hasQuote = lines[at].includes('"');
      const end = hasQuote ? this.endOfRow(lines, at) : at + 1;
      if (end === "later" && !last) break;
      const row = { line: this.line + at, cells: hasQuote ? [] : lines[at].split(separator) };
      rows.push(row);
      if (typeof end !== "number") spoil(row, lines[at]);
      else if (hasQuote) {
        const text = lines.slice(at, end).join("\n");
        checkValues("The row", text, row.line);
        quoted.push({ row, text });
      }
      at = typeof end === "number" ? end : at + 1;
    }
    this.held = lines.slice(at);
    this.line += at;
    // One call for all the quoted rows: csv-parse takes longer to set up than to read a row.
    const texts = quoted.map(({ text }) => text);
    const together = quoted.length > 0 ? parsed(texts, separator) : [];
    quoted.forEach(({ row, text }, index) => {
      const cells = together?.[index] ?? cellsOf(text, separator);
      if (cells) row.cells = cells;
      else spoil(row, text);
    });
    return rows;
  }

  /** The index of the line after the row that begins at `first`. */
  private endOfRow(lines: readonly string[], first: number): number | "never" | "later" {
    let inQuotes = false;
    let length = 0;
    for (let index = first; index < lines.length; index++) {
      const text = lines[index];
      if (index - first === MOST_LINES_IN_ROW || (length += text.length) > LONGEST_RECORD) return "never";
      for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
        if (!inQuotes) inQuotes = this.endsCell(text, at, -1);
        else if (text[at + 1] === '"') at++;
        else if (this.endsCell(text, at, 1)) inQuotes = false;
        else return "never";
      }
      if (!inQuotes) return index + 1;
    }
    return "later";
  }

  /** Whether only spaces stand between the quote and the cell's edge in this direction. */
  private endsCell(text: string, quote: number, direction: 1 | -1): boolean {
    let at = quote + direction;
    while (text[at] === " " && this.separator !== " ") at += direction;
    return at < 0 || at === text.length || text[at] === this.separator;
  }
}
