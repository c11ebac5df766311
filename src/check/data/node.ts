import { indicesWhere, unique } from "../../core/arrays.js";
import { MAX_TOKENS, type Marking } from "../../net/net.js";
import { tooManyTokens, type Structure } from "../../net/structure.js";
import * as smt from "../../solver/smt-term.js";
import type { Region } from "./regions.js";
import type { SymbolicState } from "./symbolic-graph.js";

/** The marked places, in their order, with their tokens. */
export type Tokens = ReadonlyMap<number, number>;

/** A reachable marking. It is held sparsely, so that a long net costs no more a state than a short one. */
export class Node {
  /** The symbolic states with this marking, in the order found, and the union of their regions. */
  readonly states: SymbolicState[] = [];
  reached: Region = smt.FALSE;
  /** The candidates that the search follows, once it has chosen them. */
  followed: readonly number[] | undefined;
  /** By transition, for those that it follows and that some valuation lets fire. */
  readonly successors = new Map<number, Node>();
  readonly predecessors = new Set<Node>();

  /**
   * @param candidates The transitions that its tokens allow.
   * @param variables Those whose values still matter. Its regions say nothing of the others.
   */
  constructor(
    private readonly places: number,
    readonly tokens: Tokens,
    readonly candidates: readonly number[],
    readonly variables: ReadonlySet<number>,
  ) {}

  /** The tokens of every place, which takes as long as the net is large. */
  marking(): Marking {
    const marking = new Float64Array(this.places);
    for (const [place, tokens] of this.tokens) marking[place] = tokens;
    return marking;
  }
}

/** The token game on sparse markings. */
export class TokenGame {
  /** The transitions that need no token. */
  private readonly sources: readonly number[];

  constructor(private readonly structure: Structure) {
    this.sources = indicesWhere(structure.rules, ({ inputs }) => inputs.length === 0);
  }

  get initial(): Tokens {
    return new Map(this.structure.net.places.flatMap(({ tokens }, place) => (tokens > 0 ? [[place, tokens]] : [])));
  }

  enabled(marked: Tokens): number[] {
    const { rules, consumers } = this.structure;
    const near = unique([...this.sources, ...[...marked.keys()].flatMap((place) => consumers[place])]);
    const isEnabled = (transition: number): boolean =>
      rules[transition].inputs.every(({ place, tokens }) => (marked.get(place) ?? 0) >= tokens) &&
      rules[transition].limits.every(({ place, tokens }) => (marked.get(place) ?? 0) < tokens);
    return near.filter(isEnabled).sort((left, right) => left - right);
  }

  after(marked: Tokens, transition: number): Tokens {
    const next = new Map(marked);
    for (const { place, tokens, resets } of this.structure.rules[transition].changes) {
      next.set(place, resets ? tokens : (next.get(place) ?? 0) + tokens);
      if (next.get(place)! > MAX_TOKENS) throw tooManyTokens(this.structure.net, place);
    }
    return new Map([...next].filter(([, tokens]) => tokens > 0).sort(([left], [right]) => left - right));
  }
}
