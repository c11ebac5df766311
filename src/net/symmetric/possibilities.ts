import { cached, lists } from "../../core/arrays.js";
import { type Budget, OutOfBudget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { displayName } from "../../core/origin.js";
import type { NetNode } from "../net.js";
import { Binder } from "./binder.js";
import { ColourSet } from "./colour-set.js";
import { Naming } from "./naming.js";
import type { SymmetricNet, SymmetricTransition } from "./symmetric-net.js";
import { type Bag, type Binding, breadthOf, valueOf, visitTokens } from "./terms.js";

/** What the unfolded net takes in memory, measured with its names. */
const BYTES_PER_NODE = 400;
const BYTES_PER_ARC = 100;
/** Tokens visited between two looks at the budget. */
const WORK_PER_CHECK = 1 << 14;

/** A binding that passes its guard, but needs a colour that has not been found. */
interface Parked {
  readonly transition: number;
  readonly slots: readonly number[];
}

/**
 * The least sets of colours and bindings such that places hold their initial colours, a binding is possible if its
 * guard holds and its places may hold what it takes, and places may hold what a possible binding puts.
 * Counts and inhibitor arcs play no part, so nothing that can happen is missing.
 */
export class Possibilities {
  /** By place. */
  readonly sets: readonly ColourSet[];
  /** By transition: how many bindings, and their slots one after the other. */
  readonly bindings: readonly { count: number; readonly slots: number[] }[];
  private readonly consumers: number[][];
  private readonly grown = new Set<number>();
  /** By place and missing colour. */
  private readonly parked: Map<number, Parked[]>[];
  private readonly woken: Parked[][] = [];
  private bytes = 0;
  private work = 0;

  private constructor(
    private readonly net: SymmetricNet,
    private readonly budget: Budget,
    private readonly heap: number,
  ) {
    this.sets = net.places.map(({ sort }) => new ColourSet(sort));
    this.bindings = net.transitions.map(() => ({ count: 0, slots: [] }));
    this.parked = net.places.map(() => new Map());
    this.consumers = lists(net.places.length);
    net.transitions.forEach(({ arcs }, transition) => {
      for (const { kind, place, bag } of arcs) {
        this.afford(breadthOf(bag) * BYTES_PER_ARC);
        if (kind === "input") this.consumers[place].push(transition);
      }
    });
  }

  static async of(net: SymmetricNet, budget: Budget, heap: number): Promise<Possibilities> {
    const possibilities = new Possibilities(net, budget, heap);
    const work = possibilities.grow();
    while (!work.next().done) if (budget.check()) await budget.breathe();
    possibilities.afford(possibilities.bytes);
    return possibilities;
  }

  private *grow(): Generator<void> {
    const { net, grown, woken } = this;
    net.places.forEach(({ tokens }, place) => {
      this.afford(breadthOf(tokens) * BYTES_PER_ARC);
      this.put(place, tokens, new Float64Array(0));
    });
    const binders = net.transitions.map((transition) => new Binder(transition, this.sets));
    // A set that is added to while it is gone through serves as a queue without repeats.
    const due = new Set(binders.keys());
    for (const transition of due) {
      due.delete(transition);
      const binder = binders[transition];
      yield* binder.search(() => this.consider(transition, binder.binding));
      for (let batch = woken.pop(); batch; batch = woken.pop()) {
        for (const waiter of batch) {
          this.bytes -= BYTES_PER_NODE;
          this.consider(waiter.transition, Float64Array.from(waiter.slots));
        }
        yield;
      }
      for (const place of grown) for (const consumer of this.consumers[place]) due.add(consumer);
      grown.clear();
      yield;
    }
  }

  private consider(transition: number, binding: Binding): void {
    const owner = this.net.transitions[transition];
    const { arcs } = owner;
    this.spend(BYTES_PER_NODE);
    let taken = 0;
    for (const { kind, place, bag } of arcs) {
      if (kind !== "input") continue;
      const { rowOf } = this.sets[place];
      let missing = -1;
      visitTokens(bag, binding, 1, (colour) => {
        taken++;
        this.spend(0);
        if (!rowOf.has(colour)) missing = colour;
      });
      if (missing < 0) continue;
      if (Number.isNaN(missing)) return;
      cached(this.parked[place], missing, () => []).push({ transition, slots: Array.from(binding) });
      return;
    }
    if (Number.isNaN(valueOf(owner.guard, binding))) {
      throw this.noValue(owner, binding, "has a guard that divides by zero or leaves the range of its numbers");
    }
    this.spend(taken * BYTES_PER_ARC);
    const found = this.bindings[transition];
    found.count++;
    for (const colour of binding) found.slots.push(colour);
    for (const { kind, place, bag } of arcs) if (kind === "output") this.put(place, bag, binding, owner);
  }

  private put(place: number, bag: Bag, binding: Binding, owner?: SymmetricTransition): void {
    visitTokens(bag, binding, 1, (colour) => {
      if (Number.isNaN(colour)) {
        const target = this.net.places[place];
        const fault = `${owner ? `would put on "${target.id}"` : "starts with"} a number outside its range`;
        throw this.noValue(
          owner ?? { ...target, variables: [] },
          binding,
          `${fault}, a negative count or a division by zero`,
        );
      }
      this.spend(BYTES_PER_ARC);
      if (!this.sets[place].add(colour)) return;
      this.spend(BYTES_PER_NODE);
      this.grown.add(place);
      const waiters = this.parked[place].get(colour);
      if (waiters) this.woken.push(waiters);
      this.parked[place].delete(colour);
    });
  }

  private noValue(node: NetNode & Pick<SymmetricTransition, "variables">, binding: Binding, fault: string): InputError {
    const { origin } = new Naming(this.net).node(node, node.variables, binding);
    const { id, line, column } = origin;
    return new InputError(`"${displayName(origin)}" ${fault}.`, { line, column, element: id });
  }

  private afford(bytes: number): void {
    if (bytes <= Math.min(this.heap, this.budget.memory)) return;
    const remedy = this.heap < this.budget.memory ? "NODE_OPTIONS=--max-old-space-size=<MiB>" : "--memory";
    throw new OutOfBudget("memory", `The unfolded net does not fit in memory; ${remedy} allows more.`);
  }

  private spend(bytes: number): void {
    this.bytes += bytes;
    if (++this.work % WORK_PER_CHECK > 0) return;
    this.afford(this.bytes);
    this.budget.check();
  }
}
