import { exact } from "../logic/condition.js";
import type { Summand } from "../logic/formula.js";
import { greatestCommonDivisor } from "../core/integers.js";

/** `divisor · basic = Σ factors · variables`, in whole numbers, with the variables in rising order. */
interface Row {
  basic: number;
  divisor: number;
  variables: number[];
  factors: number[];
  /** The right side at the current values. */
  total: number;
  /** The last pass over a column that met it. */
  seenIn: number;
}

/** The reason of a bound that holds always. */
export const GIVEN = 0;
/** After this many pivots more than there are rows, Bland's rule takes over, which cannot cycle. */
const FREE_PIVOTS = 200;

/**
 * The simplex method for feasibility, after Dutertre and de Moura: bounds are tightened and taken back at little cost,
 * so the many small programs about one net share their work. All arithmetic is in whole numbers, hence exact; where
 * a number would outgrow a double, `OutOfBudget` is thrown and the instance is of no further use.
 */
export class Simplex {
  /** Entries read so far. */
  work = 0;
  /** After a failure, the reasons of some bounds that contradict each other. */
  conflict: number[] = [];

  private readonly rows: Row[] = [];
  private readonly rowOf: (Row | undefined)[] = [];
  /** Per variable, the rows that name it. Some may no longer do so, or be listed twice. */
  private readonly columns: Row[][] = [];
  private readonly columnSizes: number[] = [];
  /** The values of the variables that are not basic. They are whole, and within their bounds. */
  private readonly values: number[] = [];
  /** Entry `2v` is the lower bound of variable `v`, and entry `2v + 1` the upper one. */
  private readonly bounds: number[] = [];
  private readonly reasons: number[] = [];
  /** Triples of an entry, its earlier bound and its earlier reason. */
  private readonly trail: number[] = [];
  /** Room in which a row is built before it is copied back, which spares the collector. */
  private readonly mergedVariables: number[] = [];
  private readonly mergedFactors: number[] = [];
  private passes = 0;
  private pivots = 0;

  get size(): number {
    return this.values.length;
  }

  addVariable(lower: number, upper: number): number {
    this.bounds.push(lower, upper);
    this.reasons.push(GIVEN, GIVEN);
    this.columns.push([]);
    this.columnSizes.push(0);
    this.rowOf.push(undefined);
    return this.values.push(Math.min(Math.max(0, lower), upper)) - 1;
  }

  /** A variable that equals the sum, whose places are variables, in rising order. */
  addSum(sum: readonly Summand[], lower = -Infinity): number {
    const basic = this.addVariable(lower, Infinity);
    const variables = sum.map(({ place }) => place);
    const row = {
      basic,
      divisor: 1,
      variables: [...variables],
      factors: sum.map(({ factor }) => factor),
      total: 0,
      seenIn: 0,
    };
    for (const variable of variables) this.enlist(row, variable);
    for (const variable of variables) if (this.rowOf[variable]) this.substitute(row, this.rowOf[variable]);
    this.evaluate(row);
    this.rows.push((this.rowOf[basic] = row));
    return basic;
  }

  value(variable: number): number {
    const row = this.rowOf[variable];
    return row === undefined ? this.values[variable] : row.total / row.divisor;
  }

  /** Whether the other bound of the variable leaves room for this one. */
  admits(variable: number, isUpper: boolean, bound: number): boolean {
    return isUpper ? bound >= this.bounds[variable * 2] : bound <= this.bounds[variable * 2 + 1];
  }

  /** Adds a whole bound, and returns false if it contradicts the other one. */
  tighten(variable: number, isUpper: boolean, bound: number, reason: number): boolean {
    const entry = variable * 2 + Number(isUpper);
    if (isUpper ? bound >= this.bounds[entry] : bound <= this.bounds[entry]) return true;
    if (!this.admits(variable, isUpper, bound)) {
      this.conflict = [reason, this.reasons[entry ^ 1]];
      return false;
    }
    this.trail.push(entry, this.bounds[entry], this.reasons[entry]);
    this.bounds[entry] = bound;
    this.reasons[entry] = reason;
    this.pivots = 0;
    const value = this.values[variable];
    if (this.rowOf[variable] === undefined && (isUpper ? value > bound : value < bound)) this.move(variable, bound);
    return true;
  }

  /** A point to which `undo` can return. */
  mark(): number {
    return this.trail.length;
  }

  undo(mark: number): void {
    const { trail } = this;
    this.pivots = 0;
    while (trail.length > mark) {
      const [entry, bound, reason] = trail.splice(-3);
      this.bounds[entry] = bound;
      this.reasons[entry] = reason;
    }
  }

  /** Looks for values within all bounds, until `work` passes `limit`. */
  check(limit: number): "feasible" | "infeasible" | "paused" {
    for (; this.work < limit; this.pivots++) {
      const byBland = this.pivots > this.rows.length + FREE_PIVOTS;
      const row = this.violatedRow(byBland);
      if (row === undefined) return "feasible";
      const rises = row.total < this.bounds[row.basic * 2] * row.divisor;
      const violated = row.basic * 2 + Number(!rises);
      const stop = (index: number): number => row.variables[index] * 2 + Number(row.factors[index] > 0 === rises);
      let entering = -1;
      for (let index = 0; index < row.variables.length; index++) {
        const variable = row.variables[index];
        if (this.values[variable] === this.bounds[stop(index)]) continue;
        if (entering < 0 || this.columnSizes[variable] < this.columnSizes[row.variables[entering]]) entering = index;
        if (byBland) break;
      }
      if (entering < 0) {
        this.conflict = [this.reasons[violated], ...row.variables.map((_, index) => this.reasons[stop(index)])];
        return "infeasible";
      }
      this.pivot(row, entering, this.bounds[violated]);
    }
    return "paused";
  }

  /** The shortest row whose variable is out of bounds, or by Bland's rule that of the first such variable. */
  private violatedRow(byBland: boolean): Row | undefined {
    const { rows, bounds } = this;
    let chosen: Row | undefined;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const { basic, total, divisor } = row;
      if (total >= bounds[basic * 2] * divisor && total <= bounds[basic * 2 + 1] * divisor) continue;
      if (chosen === undefined || (byBland ? basic < chosen.basic : row.variables.length < chosen.variables.length)) {
        chosen = row;
      }
    }
    this.work += rows.length + 1;
    return chosen;
  }

  /** Solves the row for its entry at `index`, and leaves its former variable at `value`. */
  private pivot(row: Row, index: number, value: number): void {
    const { basic: leaving, divisor, variables, factors } = row;
    const [entering] = variables.splice(index, 1);
    const [factor] = factors.splice(index, 1);
    const position = firstAtOrAbove(variables, leaving);
    variables.splice(position, 0, leaving);
    factors.splice(position, 0, -divisor);
    if (factor > 0) for (let at = 0; at < factors.length; at++) factors[at] = -factors[at];
    row.basic = entering;
    row.divisor = Math.abs(factor);
    this.rowOf[leaving] = undefined;
    this.rowOf[entering] = row;
    this.values[leaving] = value;
    this.enlist(row, leaving);
    this.evaluate(row);
    for (const other of this.column(entering)) {
      this.substitute(other, row);
      this.evaluate(other);
    }
    this.columns[entering] = [];
    this.columnSizes[entering] = 0;
  }

  /** Replaces, in `row`, the variable that `definition` solves for. */
  private substitute(row: Row, definition: Row): void {
    const { variables: own, factors: ownFactors } = row;
    const { variables: added, factors: addedFactors, divisor: scale, basic } = definition;
    const { mergedVariables, mergedFactors, columnSizes } = this;
    const weight = ownFactors[firstAtOrAbove(own, basic)];
    const divisor = exact(row.divisor * scale);
    let common = divisor;
    let length = 0;
    let largest = 0;
    for (let left = 0, right = 0; left < own.length || right < added.length;) {
      const isOwn = right === added.length || (left < own.length && own[left] <= added[right]);
      const variable = isOwn ? own[left] : added[right];
      const ownPart = isOwn ? ownFactors[left++] * scale : 0;
      const addedPart = right < added.length && added[right] === variable ? addedFactors[right++] * weight : 0;
      const size = Math.abs(ownPart) + Math.abs(addedPart);
      if (size > largest) largest = size;
      const factor = ownPart + addedPart;
      if (variable === basic || factor === 0) {
        columnSizes[variable]--;
        continue;
      }
      if (!isOwn) this.enlist(row, variable);
      mergedVariables[length] = variable;
      mergedFactors[length++] = factor;
      if (common > 1) common = greatestCommonDivisor(factor, common);
    }
    exact(largest);
    this.work += 4 * (own.length + added.length);
    for (let index = 0; index < length; index++) {
      own[index] = mergedVariables[index];
      ownFactors[index] = common > 1 ? mergedFactors[index] / common : mergedFactors[index];
    }
    if (own.length > length) own.length = ownFactors.length = length;
    row.divisor = divisor / common;
  }

  private evaluate(row: Row): void {
    const { variables, factors } = row;
    let total = 0;
    let size = 0;
    for (let index = 0; index < variables.length; index++) {
      const summand = factors[index] * this.values[variables[index]];
      total += summand;
      size += Math.abs(summand);
    }
    exact(size);
    row.total = total;
  }

  private move(variable: number, value: number): void {
    const change = exact(value - this.values[variable]);
    this.values[variable] = value;
    for (const row of this.column(variable)) {
      row.total = exact(row.total + exact(row.factors[firstAtOrAbove(row.variables, variable)] * change));
    }
  }

  private enlist(row: Row, variable: number): void {
    if (this.columns[variable].length > 2 * this.rows.length + 16) this.column(variable);
    this.columns[variable].push(row);
    this.columnSizes[variable]++;
  }

  /** The rows that name the variable, each once. */
  private column(variable: number): Row[] {
    const pass = ++this.passes;
    this.work += 20 * this.columns[variable].length;
    return (this.columns[variable] = this.columns[variable].filter((row) => {
      if (row.seenIn === pass) return false;
      row.seenIn = pass;
      const index = firstAtOrAbove(row.variables, variable);
      return index < row.variables.length && row.variables[index] === variable;
    }));
  }
}

function firstAtOrAbove(sorted: readonly number[], value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
