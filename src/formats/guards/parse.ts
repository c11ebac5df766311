import { operandsOf, type Expression } from "../../process/expression.js";
import { Rational } from "../../solver/smt-rational.js";
import { parse } from "./guard.generated.js";

/** Guards that ProM discovers nest about a hundred deep. */
const DEEPEST = 500;

/**
 * The guard, or a phrase that says what is wrong with it. A name keeps its prime. A number that a double cannot hold
 * is `foreign` text without arguments.
 */
export function parseGuard(text: string): Expression | string {
  const tooDeep = `nests more than ${DEEPEST} levels deep`;
  let guard: Expression;
  try {
    guard = parse(text, { number }) as Expression;
  } catch (error) {
    if (error instanceof RangeError) return tooDeep;
    if (!(error instanceof SyntaxError && "location" in error)) throw error;
    const { offset } = (error.location as { start: { offset: number } }).start;
    return offset < text.length ? `cannot be read from "${text.slice(offset, offset + 20)}" on` : "ends too early";
  }
  let level = [guard];
  for (let depth = 0; depth < DEEPEST && level.length > 0; depth++) level = level.flatMap(operandsOf);
  return level.length > 0 ? tooDeep : guard;
}

function number(text: string): Expression {
  const value = Number(text);
  const isExact = Number.isFinite(value) && Rational.parse(String(value)).minus(Rational.parse(text)).sign === 0;
  return isExact ? { kind: "literal", value } : { kind: "foreign", text, args: [] };
}
