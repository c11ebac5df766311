import { InputError } from "../core/errors.js";
import type { Origin } from "../core/origin.js";

export function errorAtNode({ id, line, column }: Origin, message: string): InputError {
  return new InputError(message, { line, column, element: id });
}
