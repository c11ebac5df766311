import { cached } from "../../core/arrays.js";
import type { SmtTerm } from "../../solver/smt-term.js";

/** The rounds of a loop that are told apart, at each level of refinement. */
const DEPTHS = [0, 1, 2, 4, 8, 16];

/** How much of the data the B-model sees. It starts with nothing, and learns from runs that cannot happen. */
export class Precision {
  /** The transitions that have given a predicate. */
  readonly sites = new Set<number>();
  private level = 0;
  /** By the text of each predicate, the sets of facts with it that cannot hold together. */
  private readonly conflicts = new Map<string, (readonly string[])[]>();
  private readonly constants = new Map<string, Set<string>>();

  get depth(): number {
    return DEPTHS[this.level];
  }

  /** A model keeps a copy, so that its runs still replay when more has been learnt. */
  copy(): Precision {
    const copy = new Precision();
    copy.level = this.level;
    for (const site of this.sites) copy.sites.add(site);
    for (const [text, conflicts] of this.conflicts) copy.conflicts.set(text, conflicts.slice());
    return copy;
  }

  tracks(fact: SmtTerm): boolean {
    return this.conflicts.has(fact.text);
  }

  /** Whether the fact, which is among the `known` ones, contradicts them. */
  excludes(fact: SmtTerm, known: ReadonlySet<string>): boolean {
    return this.conflicts.get(fact.text)?.some((conflict) => conflict.every((text) => known.has(text))) ?? false;
  }

  /** Returns whether any of it is new. */
  learn(conflict: readonly SmtTerm[], sites: readonly number[]): boolean {
    const texts = conflict.map(({ text }) => text);
    const isNew = !this.excludes(conflict[0], new Set(texts));
    if (isNew) for (const text of texts) cached(this.conflicts, text, () => []).push(texts);
    const before = this.sites.size;
    for (const site of sites) this.sites.add(site);
    return isNew || this.sites.size > before;
  }

  /** Whether a step in a loop may write this constant as it is. Only its first few are kept, so that counting ends. */
  keeps(site: string, constant: SmtTerm): boolean {
    const kept = cached(this.constants, site, () => new Set());
    if (kept.size < 4 + 32 * this.depth) kept.add(constant.text);
    return kept.has(constant.text);
  }

  /** Tells more rounds apart; false if there is no further level. */
  deepen(): boolean {
    if (this.level + 1 === DEPTHS.length) return false;
    this.level++;
    return true;
  }
}
