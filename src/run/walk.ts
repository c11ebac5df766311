import { Successors } from "../core/transition-system.js";
import type { Binding } from "../net/coloured/coloured-net.js";
import type { Simulation } from "./simulation.js";

/** Takes a simulation from its start through one step after the other. A simulation bears one walk at a time. */
export class Walk {
  readonly path: number[] = [];
  /** What the environment wrote, each time. It depends on the whole state, so a replay of the path needs it. */
  readonly acts: Binding[] = [];
  private readonly next = new Successors();
  private readonly transitions: Int32Array;

  constructor(readonly simulation: Simulation) {
    this.transitions = new Int32Array(simulation.system.groups);
    simulation.system.start(this.next);
    this.enter(0);
  }

  /** The environment is enabled only if nothing else is. The result lasts until the next call. */
  enabled(): Int32Array {
    return this.transitions.subarray(0, this.simulation.system.enabled(this.transitions));
  }

  /** Fires the environment whether or not other steps are enabled. False if it has nothing to do. */
  hurry(): boolean {
    const { system } = this.simulation;
    const canAct = this.transitions.subarray(0, system.enabledHastily(this.transitions)).includes(system.environment);
    if (canAct) this.fire(system.environment);
    return canAct;
  }

  /** `enabled` must have been called in the current state. */
  fire(label: number): void {
    const { system } = this.simulation;
    const [transition, binding] = [system.transitionOf(label), system.bindingOf(label)];
    this.next.count = 0;
    system.fire(Int32Array.of(transition), 1, this.next);

    this.enter(binding);
    const isAct = transition === system.environment;
    this.path.push(isAct ? transition : label);
    if (isAct) this.acts.push(system.net.inscriptions[transition].writes.map((each) => system.values[each]));
  }

  private enter(successor: number): void {
    const { words, starts } = this.next;
    this.simulation.system.enter(words, starts[successor], starts[successor + 1]);
  }
}
