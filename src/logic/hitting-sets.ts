import type { Budget } from "../core/budget.js";

/** Distinct numbers in rising order. */
export type NumberSet = readonly number[];

/** Larger sets are given up while there are more than this many in all. */
const MOST_SETS = 100_000;

/**
 * The minimal hitting sets of a growing family of conflicts, by Berge's method: a new conflict replaces each set
 * that misses it by that set's minimal extensions. A set that hits it stays, as the same object.
 */
export class HittingSets {
  /** The conflicts that contain no other one. */
  conflicts: NumberSet[] = [];
  /** Smallest first. */
  sets: NumberSet[] = [[]];
  /** Whether a set was left out for its size. */
  truncated = false;

  constructor(
    private readonly budget: Budget,
    /** No larger set is kept. It falls if the sets would be more than `mostSets`. */
    public maxSize = Infinity,
    private readonly mostSets = MOST_SETS,
  ) {}

  add(conflict: NumberSet): void {
    if (this.conflicts.some((known) => isSubset(known, conflict))) return;
    const earlier = this.conflicts.filter((known) => !isSubset(conflict, known));
    const members = new Set(conflict);
    const hits = (set: NumberSet): boolean => set.some((element) => members.has(element));
    const missing = this.sets.filter((set) => !hits(set));
    let sets = this.sets.filter(hits);
    const hitting = new Map<number, NumberSet[]>();
    for (const set of sets) {
      const common = set.filter((element) => members.has(element));
      if (common.length === 1 && !hitting.get(common[0])?.push(set)) hitting.set(common[0], [set]);
    }
    for (const set of missing) {
      this.budget.check();
      for (const element of conflict) {
        const larger = [...set, element].sort((a, b) => a - b);
        if (hitting.get(element)?.some((smaller) => isSubset(smaller, larger))) continue;
        if (larger.length > this.maxSize) this.truncated = true;
        else sets.push(larger);
      }
      if (sets.length <= this.mostSets || set.length === 0) continue;
      this.maxSize = Math.min(this.maxSize, set.length);
      this.truncated = true;
      sets = sets.filter(({ length }) => length <= this.maxSize);
    }
    this.sets = sets.sort((a, b) => a.length - b.length);
    this.conflicts = [...earlier, conflict];
  }
}

/**
 * Finds every minimal set that `refute` accepts, smallest first, where a superset of an accepted set is accepted too.
 * `refute` returns undefined to accept, or else a conflict: elements outside the set, one of which each accepted
 * set has. Conflicts need not be minimal. If nothing is truncated, `family.conflicts` ends as all minimal ones.
 */
export async function* minimalSolutions(
  family: HittingSets,
  refute: (candidate: NumberSet) => Promise<NumberSet | undefined>,
): AsyncGenerator<NumberSet> {
  const accepted = new Set<NumberSet>();
  for (let index = 0; index < family.sets.length;) {
    const candidate = family.sets[index++];
    if (accepted.has(candidate)) continue;
    const conflict = await refute(candidate);
    if (conflict === undefined) {
      accepted.add(candidate);
      yield candidate;
    } else {
      family.add(conflict);
      index = 0;
    }
  }
}

function isSubset(small: NumberSet, large: NumberSet): boolean {
  let at = 0;
  for (let index = 0; index < small.length; index++) {
    while (at < large.length && large[at] < small[index]) at++;
    if (at === large.length || large[at] !== small[index]) return false;
  }
  return true;
}
