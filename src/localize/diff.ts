import { capitalised, listed } from "../core/wording.js";
import { partsIn } from "../process/expression.js";
import { asWritten, showStatement, type Statement } from "../process/types/typed.js";
import type { Edit } from "./edits.js";
import type { LineEdit, VerifiedRepair } from "./result.js";

/** `lines` are those of the `.proc` source. Without them, the edits show statements as `.proc` would write them. */
export function describeRepair(edits: readonly Edit[], lines?: readonly string[]): VerifiedRepair {
  const description = listed(
    edits.map(({ at, into }) =>
      into.length > 1
        ? `add "${showStatement(into[0])}" before line ${at.origin.line}`
        : `change line ${at.origin.line} to "${showStatement(into[0])}"`,
    ),
  );
  return {
    description: capitalised(description),
    edits: edits.map((edit) => lineEdit(edit, lines)),
  };
}

function lineEdit({ at, into }: Edit, lines?: readonly string[]): LineEdit {
  const { line, column, name } = at.origin as Required<Statement["origin"]>;
  const source = lines?.[line - 1];
  if (source === undefined || !isOnOneLine(at))
    return { line, before: showStatement(at), after: into.map(showStatement) };
  const [start, end] = [source.slice(0, column - 1), source.slice(column - 1 + name.length)];
  if (into.length === 1) return { line, before: source, after: [start + showStatement(into[0]) + end] };
  const added = start + showStatement(into[0]);
  return { line, before: source, after: start.trim() === "" ? [added, source] : [`${added}; ${name}${end}`] };
}

/** A statement's name is its first line. */
function isOnOneLine({ origin, values }: Statement): boolean {
  const text = asWritten(origin.name!).replace(/"(?:[^"\\]|\\.)*"|`[^`]*`/g, "");
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[({]/g) === count(/[)}]/g) && partsIn(values).every(({ line = origin.line }) => line === origin.line);
}
