import { OutOfBudget } from "../core/budget.js";

const MOST_DIGITS = 1200;
const TOO_LARGE = 10n ** BigInt(MOST_DIGITS);

/** Squaring a number thirty times would take minutes and gigabytes, with no look at the clock. */
function tooLong(): OutOfBudget {
  return new OutOfBudget("abstraction", `A number has more than ${MOST_DIGITS} digits.`);
}

/** An exact fraction in lowest terms, with a positive denominator. */
export class Rational {
  readonly numerator: bigint;
  readonly denominator: bigint;

  constructor(numerator: bigint, denominator = 1n) {
    if (numerator > TOO_LARGE || -numerator > TOO_LARGE || denominator > TOO_LARGE) throw tooLong();
    let [divisor, rest] = [denominator, numerator];
    while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
    if (divisor < 0n !== denominator < 0n) divisor = -divisor;
    this.numerator = numerator / divisor;
    this.denominator = denominator / divisor;
  }

  /** Reads a decimal number, which may have an exponent. */
  static parse(text: string): Rational {
    const [mantissa, exponent = "0"] = text.toLowerCase().split("e");
    const [whole, fraction = ""] = mantissa.split(".");
    const [digits, shift] = [BigInt(whole + fraction), Number(exponent) - fraction.length];
    if (Math.abs(shift) > MOST_DIGITS) throw tooLong();
    const scale = 10n ** BigInt(Math.abs(shift));
    return shift < 0 ? new Rational(digits, scale) : new Rational(digits * scale);
  }

  get isWhole(): boolean {
    return this.denominator === 1n;
  }

  get sign(): number {
    return this.numerator < 0n ? -1 : Number(this.numerator > 0n);
  }

  negated(): Rational {
    return new Rational(-this.numerator, this.denominator);
  }

  abs(): Rational {
    return this.sign < 0 ? this.negated() : this;
  }

  floor(): Rational {
    const truncated = this.numerator / this.denominator;
    return new Rational(this.sign < 0 && !this.isWhole ? truncated - 1n : truncated);
  }

  plus({ numerator, denominator }: Rational): Rational {
    return new Rational(this.numerator * denominator + numerator * this.denominator, this.denominator * denominator);
  }

  minus(other: Rational): Rational {
    return this.plus(other.negated());
  }

  times({ numerator, denominator }: Rational): Rational {
    return new Rational(this.numerator * numerator, this.denominator * denominator);
  }

  over({ numerator, denominator }: Rational): Rational {
    return new Rational(this.numerator * denominator, this.denominator * numerator);
  }

  /** Exact: a decimal number if there is one, else a fraction such as `1/3`. */
  toString(): string {
    if (this.isWhole) return String(this.numerator);
    // Only twos and fives divide a power of ten, and the denominator has no more of them than it has bits.
    const places = this.denominator.toString(2).length;
    const scaled = this.abs().numerator * 10n ** BigInt(places);
    if (scaled % this.denominator === 0n) {
      const digits = String(scaled / this.denominator).padStart(places + 1, "0");
      return `${this.sign < 0 ? "-" : ""}${digits.slice(0, -places)}.${digits.slice(-places).replace(/0+$/, "")}`;
    }
    return `${this.numerator}/${this.denominator}`;
  }

  /** A number if that loses nothing, else the exact text. */
  toJSON(): number | string {
    const text = this.toString();
    return String(Number(text)) === text ? Number(text) : text;
  }
}
