import { InputError } from "../core/errors.js";

/** `JSON.parse`, with an `InputError` that has the line. `what` begins its sentence, as in "The scenario". */
export function parseLocatedJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const lines = text.slice(0, offsetOfFault(text)).split(/\r\n?|\n/);
    const reason = error.message.replace(/( in JSON)? at position [^]*|, (\.\.\.)?"[^]*/, "");
    throw new InputError(`${what} is not JSON: ${reason}.`, { line: lines.length, column: lines.at(-1)!.length + 1 });
  }
}

/** V8 gives no position for an unexpected token, so this seeks the shortest beginning that has one. */
function offsetOfFault(text: string): number {
  const complaint = (length: number): string => {
    try {
      JSON.parse(text.slice(0, length));
      return "";
    } catch (error) {
      return (error as Error).message;
    }
  };
  const whole = complaint(text.length);
  if (!whole.startsWith("Unexpected token")) return Number(/at position (\d+)/.exec(whole)?.[1] ?? text.length);
  let [good, bad] = [0, text.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (complaint(middle).startsWith("Unexpected token")) bad = middle;
    else good = middle;
  }
  return good;
}
