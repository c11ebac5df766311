import { InputError } from "../../core/errors.js";
import { counted } from "../../core/wording.js";
import { Cells, cleaned } from "./cells.js";
import { CASE_PREFIX, Collector, type LogReader } from "./collector.js";
import { RowReader, cellsOf, type Row } from "./csv-rows.js";
import { LONGEST_RECORD, MOST_STRAY_LINES } from "./limits.js";
import { byLines, checkDecoded, shown } from "./lines.js";
import type { LogOptions } from "./options.js";
import { Roles, plainName, type Columns } from "./roles.js";

const SEPARATORS = [",", ";", "\t", "|"];
/** The header is sought among this many lines. */
const HEADER_WITHIN = 100;
const LONGEST_HEADER = 100_000;

interface Header {
  readonly separator: string;
  readonly line: number;
  readonly names: readonly string[];
}

/** Reads a table with one event a row. */
export function csvReader(options: LogOptions): LogReader {
  const cells = new Cells(options.decimal);
  const log = new Collector(options, { repeatedId: "no-id", typed: (cell, line) => cells.typed(cell as string, line) });
  let top: string[] = [];
  let table: Table | undefined;
  const sink = byLines((lines, _first, last) => {
    if (table) return table.read(lines, last);
    top = top.concat(lines);
    const size = top.reduce((sum, line) => sum + line.length, 0);
    if (top.length < HEADER_WITHIN && size < LONGEST_RECORD && !last) return;
    const header = findHeader(top.slice(0, HEADER_WITHIN), options);
    cells.pointMayGroup = header.separator === ";";
    table = new Table(header, log, cells);
    table.read(top.splice(0).slice(header.line), last);
  });
  return { ...sink, log };
}

/** The first line that names a case and an activity column under some separator, else the one that comes closest. */
function findHeader(lines: readonly string[], options: LogOptions): Header {
  const roles = new Roles(options);
  const given = options.separator?.replace(/^(tab|\\t)$/, "\t") ?? /^"?sep=([^"])/i.exec(lines[0])?.[1];
  let best: Header | undefined;
  let bestScore = 0;
  for (const [index, text] of lines.entries()) {
    if (text.length > LONGEST_HEADER) continue;
    for (const separator of given === undefined ? SEPARATORS : [given]) {
      const names = (cellsOf(text, separator) ?? []).map((name) => cleaned(name) ?? "");
      while (names.at(-1) === "") names.pop();
      const columns = roles.columns(names);
      const header = { separator, line: index + 1, names: names.map((name) => name.replace(/^case:/i, CASE_PREFIX)) };
      if (columns.case >= 0 && columns.activity >= 0) return header;
      const score = names.length + (names.length > 1 && Math.max(columns.case, columns.activity) >= 0 ? 1e6 : 0);
      if (score > bestScore) [best, bestScore] = [header, score];
    }
  }
  if (!best) throw new InputError("The log has no header row.");
  return best;
}

class Table {
  private readonly rows: RowReader;
  private readonly columns: Columns;
  /** The column with the day, where the time column has only the time of day. */
  private readonly day: number;
  /** Rows whose cells may have slipped, so that the case they name must be confirmed by another row. */
  private readonly broken = new Map<string, InputError>();

  constructor(
    private readonly header: Header,
    private readonly log: Collector,
    private readonly cells: Cells,
  ) {
    const { names, line, separator } = header;
    this.rows = new RowReader(separator, line + 1);
    this.columns = log.roles.columns(names);
    this.day = names.findIndex((name, at) => at !== this.columns.time && /^(event)?(date|day)$/.test(plainName(name)));
    for (const role of ["case", "activity"] as const) {
      if (this.columns[role] >= 0) continue;
      const hint = names.length === 1 ? " If the line holds several columns, give --separator." : "";
      throw new InputError(log.roles.missing(role, names, "column") + hint, { line });
    }
    log.roles.checkOptionsFound("column", line);
    const seen = new Set<string>();
    for (const name of names) {
      if (name !== "" && seen.has(name)) throw new InputError(`Two columns are named ${shown(name)}.`, { line });
      seen.add(name);
    }
  }

  read(lines: readonly string[], last: boolean): void {
    const { log } = this;
    for (const row of this.rows.read(lines, last)) this.readRow(row);
    if (!last) return;
    for (const [id, error] of this.broken) {
      log.spoil(log.has(id) ? log.named(id, 0) : undefined, error, error.site.line!);
    }
  }

  private readRow({ line, cells, fault }: Row): void {
    const { log, columns } = this;
    const { names } = this.header;
    const row = cells.map(cleaned);
    const used = row.findLastIndex((cell) => cell !== undefined) + 1;
    if (used === 0 && !fault) return;
    const id = row[columns.case]?.replace(/^(\d+)[.,]0+$/, "$1");
    if (id === names[columns.case] && row[columns.activity] === names[columns.activity]) return;
    if (fault || used > names.length || row.length < names.length) {
      if (id !== undefined && this.broken.has(id)) return;
      const count = `The row has ${counted(row.length, "cell")}, but the header has ${names.length}.`;
      const fix = used > names.length ? ` Put quotes around a cell that holds ${shown(this.header.separator)}.` : "";
      const error = new InputError(fault ?? count + fix, { line });
      if (id === undefined || this.broken.size === MOST_STRAY_LINES) log.spoil(undefined, error, line);
      else this.broken.set(id, error);
    } else if (id === undefined) {
      log.spoil(undefined, new InputError(`The row names no case: ${shown(names[columns.case])} is empty.`), line);
    } else {
      log.add(log.named(id, line), line, () => {
        for (const cell of row) if (cell !== undefined) checkDecoded(cell);
        if (/^\d[.,]\d+E\+\d\d$/.test(id)) {
          throw new InputError(`A spreadsheet has rounded the case id to ${id}. Save that column as text.`);
        }
        if (row[this.day] !== undefined && /^\d\d?:/.test(row[columns.time] ?? "")) {
          row[columns.time] = `${row[this.day]} ${row[columns.time]}`;
          row[this.day] = undefined;
        }
        const event = log.eventOf(columns, names, row, line);
        for (const value of event.values) this.cells.observe(value as string);
        return event;
      });
    }
  }
}
