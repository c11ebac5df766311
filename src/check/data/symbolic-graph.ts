import { cached } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import type { Predicate } from "../../logic/formula.js";
import { satisfies } from "../../net/predicate.js";
import * as smt from "../../solver/smt-term.js";
import { countingLoop, type CountingLoop } from "./counting.js";
import type { DataNet } from "./data-net.js";
import type { LoneChoices } from "./lone-choices.js";
import { Node, TokenGame, type Tokens } from "./node.js";
import type { Region } from "./regions.js";

/** A marking with exactly the valuations that one firing sequence can give. */
export interface SymbolicState {
  readonly node: Node;
  readonly region: Region;
  readonly depth: number;
  readonly parent?: SymbolicState;
  readonly transition?: number;
  /** It follows the transition any number of times. */
  readonly loop?: CountingLoop;
}

export type Visit = (state: SymbolicState) => Promise<"expand" | "skip" | "stop">;

/** A loop that makes new values in each round is followed this often, unless it counts. */
const MOST_ROUNDS = 100;
/** A loop that has gone round this often is tested for counting. */
const ROUNDS_TO_SUSPECT = 4;

function endlessValues(): OutOfBudget {
  const message = `A loop still made new values after ${MOST_ROUNDS} rounds. Only loops that count in fixed steps are followed to any length.`;
  return new OutOfBudget("bound", message);
}

/** The symbolic states of a data net. A state that adds no valuation to its marking is left out. */
export class SymbolicGraph {
  readonly nodes = new Map<string, Node>();
  readonly states: SymbolicState[] = [];
  readonly fired = new Set<number>();
  /** Why some states were not expanded, though the visitor wanted it. */
  gap: OutOfBudget | undefined;
  private readonly loops = new Map<string, CountingLoop | undefined>();

  private readonly game: TokenGame;

  /**
   * @param forbidden Transitions that count as absent.
   * @param lone Spares the search some orders of steps.
   */
  constructor(
    readonly net: DataNet,
    private readonly forbidden?: ReadonlySet<number>,
    readonly lone?: LoneChoices,
  ) {
    this.game = new TokenGame(net.structure);
  }

  /** Visits the states breadth first. */
  async explore(visit: Visit): Promise<void> {
    const { regions, budget } = this.net;
    const { states } = this;
    const first = this.nodeOf(this.game.initial);
    this.add({ node: first, region: await regions.onto(first.variables, regions.initial), depth: 0 });
    for (const [visited, state] of states.entries()) {
      const next = await visit(state);
      if (next === "stop") return;
      for (const transition of next === "expand" ? await this.stepsFrom(state.node) : []) {
        budget.check();
        await this.follow(state, transition);
      }
      if (budget.check()) await budget.breathe(states.length, states.length - visited);
    }
  }

  /** The last marking of a cycle to choose its steps takes them all, so none is put off for ever. */
  private async stepsFrom(node: Node): Promise<readonly number[]> {
    const leadsOn = (step: number): boolean => {
      const next = this.nodes.get(keyOf(this.game.after(node.tokens, step)));
      return next !== node && next?.followed === undefined;
    };
    return (node.followed ??= (await this.lone?.of(node, leadsOn)) ?? node.candidates);
  }

  /** The valuations in which some transition can fire. */
  async live(node: Node): Promise<Region> {
    const { regions, guards } = this.net;
    const parts: Region[] = [];
    for (const transition of node.candidates) parts.push(await regions.before(guards[transition]));
    return regions.union(parts);
  }

  /** The valuations with which the marking satisfies the predicate. */
  async where(predicate: Predicate, node: Node): Promise<Region> {
    const { regions, guards, structure } = this.net;
    const parts: Region[] = [];
    if (predicate.op === "deadlock") return regions.of(smt.not(await this.live(node)));
    if (predicate.op === "not") return regions.of(smt.not(await this.where(predicate.operand, node)));
    if (predicate.op === "fireable") {
      for (const step of predicate.transitions)
        if (node.candidates.includes(step)) parts.push(await regions.before(guards[step]));
    } else if ("operands" in predicate)
      for (const operand of predicate.operands) parts.push(await this.where(operand, node));
    else return smt.truth(satisfies(structure, node.marking(), predicate));
    return predicate.op === "and" ? regions.of(smt.and(parts)) : regions.union(parts);
  }

  /**
   * Per marking, a region that holds just those of its reachable valuations from which a target can be reached.
   * It may hold any unreachable ones, which lets most regions become `TRUE` at once.
   */
  async leadingTo(target: (node: Node) => Promise<Region> | Region): Promise<Map<Node, Region>> {
    const { regions, guards, budget } = this.net;
    const leading = new Map<Node, Region>();
    const rounds = new Map<Node, number>();
    const waiting = new Set([...this.nodes.values()].reverse());
    for (const node of waiting) {
      waiting.delete(node);
      const known = leading.get(node) ?? smt.FALSE;
      if (known === smt.TRUE) continue;
      const parts = [await target(node)];
      for (const [transition, next] of node.successors) {
        if (parts.at(-1) !== smt.TRUE)
          parts.push(await regions.before(guards[transition], leading.get(next) ?? smt.FALSE));
      }
      let grown = regions.union(parts);
      for (const steps of (rounds.get(node) ?? 0) >= ROUNDS_TO_SUSPECT ? cyclesThrough(node) : []) {
        const loop = await this.loopOf(steps, node);
        if (loop) grown = await regions.before(loop.guard, grown);
      }
      leading.set(node, known);
      if (budget.check()) await budget.breathe(this.states.length);
      if (grown === known || grown === smt.FALSE) continue;
      if (!(await regions.exceeds(node.reached, grown))) grown = smt.TRUE;
      else if (!(await regions.formulas.canHold(smt.and([node.reached, grown, smt.not(known)])))) continue;
      rounds.set(node, (rounds.get(node) ?? 0) + 1);
      if (rounds.get(node)! > MOST_ROUNDS) throw endlessValues();
      leading.set(node, grown);
      for (const earlier of node.predecessors) waiting.add(earlier);
    }
    return leading;
  }

  /** Adds the state that the step gives, if that is new. */
  private async follow(parent: SymbolicState, transition: number): Promise<void> {
    const { regions, guards } = this.net;
    let region = await regions.after(guards[transition], parent.region);
    if (region === smt.FALSE) return;
    this.fired.add(transition);
    const node = cached(parent.node.successors, transition, () =>
      this.nodeOf(this.game.after(parent.node.tokens, transition)),
    );
    node.predecessors.add(parent.node);
    region = await regions.onto(node.variables, region);
    if (node.states.some((state) => state.region === region) || !(await regions.exceeds(region, node.reached))) return;
    let rounds = 0;
    const cycle = [transition];
    for (let at = parent; node.states.length >= ROUNDS_TO_SUSPECT && at.parent; at = at.parent) {
      if (at.node === node) rounds++;
      if (rounds === 0) cycle.push(at.transition!);
    }
    if (rounds >= MOST_ROUNDS) {
      this.gap ??= endlessValues();
      return;
    }
    const loop = rounds >= ROUNDS_TO_SUSPECT ? await this.loopOf(cycle.reverse(), node) : undefined;
    if (loop) region = await regions.after(loop.guard, region);
    this.add({ node, region, parent, transition, loop, depth: parent.depth + 1 });
  }

  private async loopOf(steps: readonly number[], { variables }: Node): Promise<CountingLoop | undefined> {
    const key = `${steps} ${[...variables]}`;
    if (!this.loops.has(key)) this.loops.set(key, await countingLoop(this.net, steps, variables));
    return this.loops.get(key);
  }

  private add(state: SymbolicState): void {
    const { node, region } = state;
    this.states.push(state);
    node.states.push(state);
    node.reached = this.net.regions.union([node.reached, region]);
  }

  /** It has no states unless the search has reached it. */
  nodeOf(tokens: Tokens): Node {
    return cached(this.nodes, keyOf(tokens), () => {
      const candidates = this.game.enabled(tokens).filter((transition) => !this.forbidden?.has(transition));
      return new Node(this.net.structure.net.places.length, tokens, candidates, this.net.liveIn(tokens.keys()));
    });
  }
}

function keyOf(tokens: Tokens): string {
  return [...tokens].join(" ");
}

/** For each step from the marking, a shortest cycle that starts with it, if there is one. */
function cyclesThrough(start: Node): number[][] {
  return [...start.successors].flatMap(([first, next]) => {
    const arrivals = new Map<Node, readonly [Node, number]>([[next, [start, first]]]);
    for (const node of arrivals.keys()) {
      if (arrivals.has(start)) break;
      for (const [transition, later] of node.successors)
        if (!arrivals.has(later)) arrivals.set(later, [node, transition]);
    }
    const steps: number[] = [];
    for (let at = start; arrivals.has(start) && (steps.length === 0 || at !== start); at = arrivals.get(at)![0])
      steps.push(arrivals.get(at)![1]);
    return steps.length === 0 ? [] : [steps.reverse()];
  });
}
