import { cached, indicesWhere } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import type { Predicate } from "../../logic/formula.js";
import { BLOCKED, type Binding } from "../../net/coloured/coloured-net.js";
import { ColouredSystem } from "../../net/coloured/coloured-system.js";
import { initialMarking, type Marking } from "../../net/net.js";
import { satisfies } from "../../net/predicate.js";
import { fire, isEnabled } from "../../net/structure.js";
import { Exploration } from "../../search/exploration.js";
import * as smt from "../../solver/smt-term.js";
import { countingLoop, type CountingLoop } from "./counting.js";
import type { DataNet } from "./data-net.js";
import type { Region } from "./regions.js";

/** A reachable marking. */
export interface Node {
  readonly marking: Marking;
  /** The transitions that its tokens allow. */
  readonly candidates: readonly number[];
  /** Those whose values still matter. Its regions say nothing of the others. */
  readonly variables: ReadonlySet<number>;
  /** The symbolic states with this marking, in the order found, and the union of their regions. */
  readonly states: SymbolicState[];
  reached: Region;
  /** By transition, for those that some valuation lets fire. */
  readonly successors: Map<number, Node>;
  readonly predecessors: Set<Node>;
}

/** A marking with exactly the valuations that one firing sequence can give. */
export interface SymbolicState {
  readonly node: Node;
  readonly region: Region;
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
const BYTES_A_STATE = 700;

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

  /** @param forbidden Transitions that count as absent. */
  constructor(
    readonly net: DataNet,
    private readonly forbidden?: ReadonlySet<number>,
  ) {}

  /** Visits the states breadth first. The solver answers between two steps of the search, which cannot wait for it. */
  async explore(visit: Visit): Promise<void> {
    const { structure, regions, budget } = this.net;
    const { states } = this;
    const bindings = new Map<number, readonly Binding[]>();
    const inscriptions = structure.rules.map(() => ({ action: undefined, reads: [0], writes: [0] }));
    const system = new ColouredSystem(
      { skeleton: structure.net, variables: [{ name: "state", origin: { id: "state" } }], inscriptions },
      { initial: [0], bindings: (transition) => bindings.get(transition) ?? BLOCKED },
    );
    const first = this.nodeOf(initialMarking(structure.net));
    this.add({ node: first, region: await regions.onto(first.variables, regions.initial) });
    const search = new Exploration(system, { budget });
    while (search.visited < search.size) {
      search.enter(search.visited);
      const state = states[system.values[0]];
      const next = await visit(state);
      if (next === "stop") return;
      bindings.clear();
      for (const transition of next === "expand" ? state.node.candidates : []) {
        if (await this.follow(state, transition)) bindings.set(transition, [[states.length - 1]]);
      }
      await search.run(search.visited + 1);
      budget.afford(regions.bytes + states.length * (BYTES_A_STATE + state.node.marking.byteLength));
      if (budget.check()) await budget.breathe(search.size, search.size - search.visited);
    }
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
    else return smt.truth(satisfies(structure, node.marking, predicate));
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
      budget.afford(regions.bytes);
    }
    return leading;
  }

  /** Whether the step gives a new state, which is then the last. */
  private async follow(parent: SymbolicState, transition: number): Promise<boolean> {
    const { structure, regions, guards } = this.net;
    let region = await regions.after(guards[transition], parent.region);
    if (region === smt.FALSE) return false;
    this.fired.add(transition);
    const node = cached(parent.node.successors, transition, () => {
      const marking = parent.node.marking.slice();
      fire(structure, transition, marking);
      return this.nodeOf(marking);
    });
    node.predecessors.add(parent.node);
    region = await regions.onto(node.variables, region);
    if (node.states.some((state) => state.region === region) || !(await regions.exceeds(region, node.reached)))
      return false;
    let rounds = 0;
    const cycle = [transition];
    for (let at = parent; node.states.length >= ROUNDS_TO_SUSPECT && at.parent; at = at.parent) {
      if (at.node === node) rounds++;
      if (rounds === 0) cycle.push(at.transition!);
    }
    if (rounds >= MOST_ROUNDS) {
      this.gap ??= endlessValues();
      return false;
    }
    const loop = rounds >= ROUNDS_TO_SUSPECT ? await this.loopOf(cycle.reverse(), node) : undefined;
    if (loop) region = await regions.after(loop.guard, region);
    this.add({ node, region, parent, transition, loop });
    return true;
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
  nodeOf(marking: Marking): Node {
    return cached(this.nodes, marking.join(), () => ({
      marking,
      candidates: indicesWhere(
        this.net.structure.rules,
        (rule, transition) => isEnabled(rule, marking) && !this.forbidden?.has(transition),
      ),
      variables: this.net.liveIn(marking),
      states: [],
      reached: smt.FALSE,
      successors: new Map(),
      predecessors: new Set(),
    }));
  }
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
