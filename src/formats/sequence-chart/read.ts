import { InputError } from "../../core/errors.js";
import { refuseManyLines } from "../text.js";

export interface Arrow {
  /** A participant's id, and its label if it has one. */
  readonly from: readonly string[];
  readonly to: readonly string[];
  readonly label: string;
  readonly line: number;
}

export interface SequenceChart {
  /** The arrows from top to bottom, once for each way through the `alt` and `opt` boxes. */
  readonly scenarios: readonly (readonly Arrow[])[];
}

const MOST_SCENARIOS = 256;
const MOST_ARROWS = 1000;
const LONGEST_LINE = 2000;
const DEEPEST_NESTING = 250;

const ARROW = /^([^:>]+?)\s*(?:--?>>?|--?[x)])\s*[+-]?\s*([^:]+?)\s*:\s*(.*)$/;
const PARTICIPANT = /^(?:create\s+)?(?:participant|actor)\s+(.+?)(?:@\{.*\})?(?:\s+as\s+(.+))?$/i;
/** What changes only the picture. */
const DECORATION = /^(?:note|activate|deactivate|autonumber|title|destroy|links?|accTitle|accDescr)(?:[\s:]|$)/i;

interface Box {
  readonly kind: string;
  readonly line: number;
  /** The scenarios at its start, and at the end of its earlier branches. */
  readonly before: Arrow[][];
  readonly done: Arrow[][];
}

/** A Mermaid sequence diagram, alone or as the first in a Markdown file. */
export function readSequenceChart(text: string): SequenceChart {
  refuseManyLines(text, "A chart");
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const first = lines.findIndex((line) => /^sequenceDiagram\b/i.test(line));
  if (first < 0)
    throw new InputError('A Mermaid sequence diagram starts with the line "sequenceDiagram".', { line: 1 });
  const labels = new Map<string, string>();
  const names = (id: string): string[] => (labels.has(id) ? [labels.get(id)!, id] : [id]);
  const boxes: Box[] = [];
  let scenarios: Arrow[][] = [[]];
  let arrowCount = 0;
  for (let line = first + 1; line <= lines.length && !/^(```|~~~)/.test(lines[line - 1]); line++) {
    const refusal = (message: string): InputError => new InputError(message, { line });
    if (lines[line - 1].length > LONGEST_LINE) throw refusal(`A line can have at most ${LONGEST_LINE} characters.`);
    for (const part of lines[line - 1].replace(/%%.*|^sequenceDiagram/gi, "").split(";")) {
      // With runs of spaces, the patterns would take very long to fail.
      const statement = part.trim().replace(/\s+/g, " ");
      const word = /^\w+(?=\s+[^-\s]|$)/.exec(statement)?.[0].toLowerCase() ?? "";
      const [participant, arrow] = [PARTICIPANT.exec(statement), ARROW.exec(statement)];
      if (statement === "" || DECORATION.test(statement)) continue;
      if (participant) labels.set(participant[1], participant[2] ?? participant[1]);
      else if (["alt", "opt", "rect", "box"].includes(word))
        boxes.push({ kind: word, line, before: scenarios, done: [] });
      else if (word === "else" && boxes.at(-1)?.kind === "alt") {
        boxes.at(-1)!.done.push(...scenarios);
        scenarios = boxes.at(-1)!.before;
      } else if (word === "end" && boxes.length > 0) {
        const { kind, before, done } = boxes.pop()!;
        scenarios = [...done, ...scenarios, ...(kind === "opt" ? before : [])];
      } else if (["loop", "par", "critical", "break"].includes(word)) {
        throw refusal(`"${word}" is not supported in a chart; "alt" and "opt" are.`);
      } else if (arrow && !statement.includes("<<")) {
        const added = { from: names(arrow[1]), to: names(arrow[2]), label: arrow[3], line };
        if (++arrowCount > MOST_ARROWS) throw refusal(`A chart can have at most ${MOST_ARROWS} arrows.`);
        scenarios = scenarios.map((arrows) => [...arrows, added]);
      } else throw refusal(`Expected an arrow such as "A->>B: message", but found "${statement}".`);
      if (boxes.length > DEEPEST_NESTING) throw refusal(`This is nested more than ${DEEPEST_NESTING} levels deep.`);
      if (scenarios.length + (boxes.at(-1)?.done.length ?? 0) > MOST_SCENARIOS)
        throw refusal(`A chart can have at most ${MOST_SCENARIOS} ways through its boxes.`);
    }
  }
  if (boxes.length > 0) throw new InputError(`This "${boxes[0].kind}" has no "end".`, { line: boxes[0].line });
  if (scenarios.every((arrows) => arrows.length === 0))
    throw new InputError("The chart has no arrow.", { line: first + 1 });
  return { scenarios };
}
