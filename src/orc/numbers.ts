import { Decimal, hostFailure, type Value } from "./values.js";

export type Numeric = number | bigint | Decimal;

/** Decimals keep as many digits as IEEE decimal128. */
const PRECISION = 34;
/** One operation on larger numbers could outlast any time limit. */
const MOST_BITS = 1 << 22;
const LARGEST = 1n << BigInt(MOST_BITS);
const LARGEST_SCALE = 100_000;

export function isNumeric(value: Value): value is Numeric {
  return typeof value === "number" || typeof value === "bigint" || value instanceof Decimal;
}

function tooLarge(): Error {
  return hostFailure("ArithmeticException", "The number is too large");
}

function integer(value: bigint): number | bigint {
  if (magnitude(value) > LARGEST) throw tooLarge();
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function ten(power: number): bigint {
  return 10n ** BigInt(power);
}

export function parseNumber(text: string): Numeric {
  const [, whole, fraction, exponent] = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text)!;
  if (fraction === undefined && exponent === undefined) return integer(BigInt(whole));
  const scale = (fraction?.length ?? 0) - Number(exponent ?? 0);
  if (Math.abs(scale) > LARGEST_SCALE) throw tooLarge();
  return new Decimal(BigInt(whole + (fraction ?? "")), scale);
}

export function fromDouble(value: number): Numeric {
  return Number.isFinite(value) ? parseNumber(String(value).replace(/^-?\d+$/, "$&.0")) : value;
}

export function toDouble(value: Numeric): number {
  return value instanceof Decimal ? Number(`${value.digits}e${-value.scale}`) : Number(value);
}

export function showDecimal({ digits, scale }: Decimal): string {
  const [sign, text] = [digits < 0n ? "-" : "", String(magnitude(digits))];
  const exponent = text.length - 1 - scale;
  if (scale < 0 || exponent < -6)
    return `${sign}${text[0]}${text.length > 1 ? "." : ""}${text.slice(1)}E${exponent > 0 ? "+" : ""}${exponent}`;
  const padded = text.padStart(scale + 1, "0");
  return scale === 0 ? sign + text : `${sign}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
}

/** Rounds half to even. */
function rounded(digits: bigint, scale: number): Decimal {
  if (Math.abs(scale) > LARGEST_SCALE) throw tooLarge();
  const excess = String(magnitude(digits)).length - PRECISION;
  if (excess <= 0) return new Decimal(digits, scale);
  const unit = ten(excess);
  const [kept, twiceLost] = [magnitude(digits) / unit, 2n * (magnitude(digits) % unit)];
  const result = twiceLost > unit || (twiceLost === unit && kept % 2n === 1n) ? kept + 1n : kept;
  return new Decimal(digits < 0n ? -result : result, scale - excess);
}

function decimal(value: Numeric): Decimal {
  return value instanceof Decimal ? value : new Decimal(BigInt(value), 0);
}

function aligned(a: Numeric, b: Numeric): [bigint, bigint, number] {
  const [x, y] = [decimal(a), decimal(b)];
  const scale = Math.max(x.scale, y.scale);
  return [x.digits * ten(scale - x.scale), y.digits * ten(scale - y.scale), scale];
}

function isFinite(value: Numeric): boolean {
  return typeof value !== "number" || Number.isFinite(value);
}

type Operation = (a: Numeric, b: Numeric) => Numeric;

function operation(
  onDoubles: (a: number, b: number) => number,
  onIntegers: (a: bigint, b: bigint) => bigint,
  onDecimals: (a: Decimal, b: Decimal) => Numeric = (a, b) => {
    const [x, y, scale] = aligned(a, b);
    return rounded(onIntegers(x, y), scale);
  },
): Operation {
  return (a, b) => {
    if (typeof a === "number" && typeof b === "number") {
      const result = onDoubles(a, b);
      if (Number.isSafeInteger(result)) return result === 0 ? 0 : result;
    }
    if (!isFinite(a) || !isFinite(b)) return fromDouble(onDoubles(toDouble(a), toDouble(b)));
    if (a instanceof Decimal || b instanceof Decimal) return onDecimals(decimal(a), decimal(b));
    return integer(onIntegers(BigInt(a), BigInt(b)));
  };
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw hostFailure("ArithmeticException", "BigInteger divide by zero");
  return value;
}

export const add = operation(
  (a, b) => a + b,
  (a, b) => a + b,
);
export const subtract = operation(
  (a, b) => a - b,
  (a, b) => a - b,
);
export const remainder = operation(
  (a, b) => a % b,
  (a, b) => a % divisor(b),
);
export const multiply = operation(
  (a, b) => a * b,
  (a, b) => a * b,
  (a, b) => rounded(a.digits * b.digits, a.scale + b.scale),
);

/** Integers divide to an integer. A quotient of decimals is exact if it can be, else as precise as a double. */
export const divide = operation(
  (a, b) => (Number.isInteger(a) && Number.isInteger(b) ? (a - (a % b)) / b : a / b),
  (a, b) => a / divisor(b),
  (a, b) => {
    for (let extra = 0; b.digits !== 0n && extra <= PRECISION; extra++) {
      const dividend = a.digits * ten(extra);
      if (dividend % b.digits === 0n) return rounded(dividend / b.digits, a.scale - b.scale + extra);
    }
    return fromDouble(toDouble(a) / toDouble(b));
  },
);

export function power(base: Numeric, exponent: Numeric): Numeric {
  if (typeof exponent !== "number" || !Number.isInteger(exponent) || exponent < 0 || !isFinite(base))
    return fromDouble(toDouble(base) ** toDouble(exponent));
  const { digits, scale } = decimal(base);
  if ((magnitude(digits).toString(2).length - 1) * exponent > MOST_BITS) throw tooLarge();
  const raised = digits ** BigInt(exponent);
  return base instanceof Decimal ? rounded(raised, scale * exponent) : integer(raised);
}

/** Negative, zero or positive; NaN if either is. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a === "number" && typeof b === "number") return a === b ? 0 : a - b;
  if (!isFinite(a) || !isFinite(b)) return toDouble(a) - toDouble(b);
  const [x, y] = aligned(a, b);
  return Number(x - y);
}

export function floor(value: Numeric): Numeric {
  if (!(value instanceof Decimal)) return value;
  const [digits, one] = aligned(value, 1);
  return integer(digits / one - (digits % one < 0n ? 1n : 0n));
}
