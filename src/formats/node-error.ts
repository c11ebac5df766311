import { InputError } from "../core/errors.js";
import type { Origin } from "../core/origin.js";

export function errorAtNode({ id, line, column }: Origin, message: string): InputError {
  return new InputError(message, { line, column, element: id });
}

export function repeatedId(second: Origin, kind: "place" | "transition", first: Origin): InputError {
  return errorAtNode(second, `The id "${second.id}" is repeated: the ${kind} in line ${first.line} has it too.`);
}
