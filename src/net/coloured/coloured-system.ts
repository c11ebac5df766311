import { Successors, type TransitionSystem } from "../../core/transition-system.js";
import { MarkingSystem } from "../marking-system.js";
import { initialMarking } from "../net.js";
import { compile } from "../structure.js";
import type { Binding, ColouredNet, Semantics } from "./coloured-net.js";

/**
 * A coloured net as a transition system. A state is the value of each variable, then the skeleton's own state.
 * A label names a transition and one of its bindings; for the first binding it is the transition itself.
 */
export class ColouredSystem<Action = unknown> implements TransitionSystem {
  readonly groups: number;
  /** The control tokens of the current state. */
  readonly control: MarkingSystem;
  /** Per variable, its value in the current state. */
  readonly values: Int32Array;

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
    this.values = new Int32Array(net.variables.length);
    this.bindings = net.inscriptions.map(() => []);
  }

  transitionOf(label: number): number {
    return label % this.groups;
  }

  bindingOf(label: number): number {
    return Math.floor(label / this.groups);
  }

  start(out: Successors): void {
    this.values.set(this.semantics.initial);
    this.controlStep.count = 0;
    this.control.start(this.controlStep);
    this.add(0, [], [], -1, out);
  }

  enter(words: Int32Array, offset: number, length: number): void {
    const { values } = this;
    for (let variable = 0; variable < values.length; variable++) values[variable] = words[offset + variable];
    this.control.enter(words, offset + values.length, length - values.length);
  }

  enabled(into: Int32Array): number {
    const candidates = this.control.enabled(into);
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
    const { values } = this;
    const { words: control, starts } = this.controlStep;
    const offset = out.open(values.length + starts[step + 1] - starts[step]);
    const { words } = out;
    let end = offset;
    for (let variable = 0; variable < values.length; variable++) words[end++] = values[variable];
    for (let index = 0; index < writes.length; index++) words[offset + writes[index]] = binding[index];
    for (let word = starts[step]; word < starts[step + 1]; word++) words[end++] = control[word];
    out.close(label, end);
  }
}
