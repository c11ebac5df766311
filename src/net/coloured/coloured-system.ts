import { Successors, type TransitionSystem } from "../../core/transition-system.js";
import { MarkingSystem } from "../marking-system.js";
import { initialMarking } from "../net.js";
import { compile } from "../structure.js";
import type { Binding, ColouredNet, Semantics } from "./coloured-net.js";
import { Valuation } from "./valuation.js";

/** With fewer marked places, looking at every transition is cheap, and lets a selector choose among them all. */
const MANY_TOKENS = 32;

/**
 * A coloured net as a transition system. A state is the values of the variables, then the skeleton's own state.
 * A label names a transition and one of its bindings; for the first binding it is the transition itself.
 */
export class ColouredSystem<Action = unknown> implements TransitionSystem {
  readonly groups: number;
  /** The control tokens of the current state. */
  readonly control: MarkingSystem;
  /** Per variable, its value in the current state. */
  readonly values: Int32Array;
  readonly valuation: Valuation;
  /** While this is set to `privatePlaces`, a state with many tokens offers only the steps of one such place. */
  eager: Uint8Array | undefined;

  /** Per transition that `enabled` has just named, its bindings. */
  private readonly bindings: (readonly Binding[])[];
  private readonly controlStep = new Successors();

  /** @param semantics May be replaced between searches. */
  constructor(
    readonly net: ColouredNet<Action>,
    public semantics: Semantics,
  ) {
    this.control = new MarkingSystem(compile(net.skeleton), initialMarking(net.skeleton));
    this.groups = this.control.groups;
    this.valuation = new Valuation(net.variables.length);
    this.values = this.valuation.values;
    this.bindings = net.inscriptions.map(() => []);
  }

  transitionOf(label: number): number {
    return label % this.groups;
  }

  bindingOf(label: number): number {
    return Math.floor(label / this.groups);
  }

  start(out: Successors): void {
    this.valuation.reset(this.semantics.initial);
    this.controlStep.count = 0;
    this.control.start(this.controlStep);
    this.add(0, [], [], -1, out);
  }

  enter(words: Int32Array, offset: number, length: number): void {
    const { width } = this.valuation;
    this.valuation.read(words, offset);
    this.control.enter(words, offset + width, length - width);
  }

  enabled(into: Int32Array): number {
    const { control, eager } = this;
    for (let index = 0; eager && control.markedCount > MANY_TOKENS && index < control.markedCount; index++) {
      const place = control.marked[index];
      if (!eager[place]) continue;
      const steps = control.structure.consumers[place];
      into.set(steps);
      const count = this.keepBound(into, steps.length);
      if (count > 0) return count;
    }
    return this.keepBound(into, control.enabled(into));
  }

  /**
   * Flags the places whose steps need nothing else, and race with no other step. In a net without loops, the enabled
   * steps of such a place are a stubborn set.
   * @param isOwn Whether a step has no dependencies beyond those of the net.
   */
  privatePlaces(isOwn: (transition: number) => boolean = () => true): Uint8Array {
    const { rules, consumers, monotone } = this.control.structure;
    const isPrivate = (transition: number): boolean => {
      const { inputs, limits, changes } = rules[transition];
      if (inputs.length !== 1 || inputs[0].tokens !== 1 || limits.length > 0) return false;
      return (
        changes.every(({ place }) => monotone[place]) && this.net.racing?.has(transition) === false && isOwn(transition)
      );
    };
    return Uint8Array.from(consumers, (steps) => Number(steps.length > 0 && steps.every(isPrivate)));
  }

  /** Keeps those of the first `candidates` transitions that have a binding. */
  private keepBound(into: Int32Array, candidates: number): number {
    let count = 0;
    for (let index = 0; index < candidates; index++) {
      const transition = into[index];
      const bindings = (this.bindings[transition] = this.semantics.bindings(transition, this.values));
      if (bindings.length > 0) into[count++] = transition;
    }
    return count;
  }

  /** `enabled` must have been called in the current state. */
  fire(transitions: Int32Array, count: number, out: Successors): void {
    this.controlStep.count = 0;
    this.control.fire(transitions, count, this.controlStep);
    for (let index = 0; index < count; index++) {
      const transition = transitions[index];
      const { writes } = this.net.inscriptions[transition];
      const bindings = this.bindings[transition];
      for (let binding = 0; binding < bindings.length; binding++) {
        this.add(index, writes, bindings[binding], transition + binding * this.groups, out);
      }
    }
  }

  /** Adds the current values, changed by the binding, with the control state numbered `step`. */
  private add(step: number, writes: readonly number[], binding: Binding, label: number, out: Successors): void {
    const { valuation } = this;
    const { words: control, starts } = this.controlStep;
    const offset = out.open(valuation.width + starts[step + 1] - starts[step]);
    const { words } = out;
    valuation.write(writes, binding, words, offset);
    let end = offset + valuation.width;
    for (let word = starts[step]; word < starts[step + 1]; word++) words[end++] = control[word];
    out.close(label, end);
  }
}
