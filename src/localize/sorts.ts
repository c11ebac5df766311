import type { Expression } from "../process/expression.js";
import type { TypedProcess } from "../process/types/typed.js";
import { BOOL, numeral, setSort, STRING, type Sort } from "../solver/smt-term.js";

/** The sort of an expression over the process's variables, where its form tells it. */
export function sortOfPart(part: Expression, process: TypedProcess): Sort | undefined {
  switch (part.kind) {
    case "literal":
      if (typeof part.value === "number") return numeral(part.value).sort;
      return part.value === null ? undefined : typeof part.value === "string" ? STRING : BOOL;
    case "variable":
      return process.variables.get(part.name);
    case "field":
      return process.fields.get(part.name);
    case "call":
      return process.services.get(part.name)!.results[0];
    case "set": {
      const element = part.items[0] && sortOfPart(part.items[0], process);
      return element && setSort(element);
    }
    case "unary":
      return sortOfPart(part.operand, process);
    case "binary":
      if (!["union", "minus", "intersect", "+", "-", "*", "/", "%"].includes(part.operator)) return BOOL;
      return sortOfPart(part.left, process) ?? sortOfPart(part.right, process);
    default:
      return BOOL;
  }
}
