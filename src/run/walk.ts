import { cached } from "../core/arrays.js";
import { AgendaGame, type Turn } from "../net/agenda-game.js";
import type { Binding } from "../net/coloured/coloured-net.js";
import type { Marking } from "../net/net.js";
import type { Simulation, State } from "./simulation.js";

/** Takes a simulation from its start through one step after the other. It leaves the state of its system alone. */
export class Walk implements State {
  readonly marking: Marking;
  readonly values: Int32Array;
  /** Per step, the values that it wrote. */
  readonly written: Binding[] = [];
  private readonly game: AgendaGame;
  /** Per variable, the transitions that have their tokens but were found blocked by their data. */
  private readonly blocked = new Map<number, number[]>();
  /** Those of the transition that `next` has named. */
  private bindings: readonly Binding[] = [];

  constructor(
    readonly simulation: Simulation,
    turnOf: Turn = () => 0,
  ) {
    const { control, semantics, environment } = simulation.system;
    this.marking = control.initial.slice();
    this.values = Int32Array.from(semantics.initial);
    this.game = new AgendaGame(control.structure, this.marking, (transition, now) =>
      transition === environment ? Infinity : turnOf(transition, now),
    );
  }

  get path(): readonly number[] {
    return this.game.path;
  }

  /** The step whose turn it is. That is the environment only if nothing else can happen. */
  next(): number | undefined {
    const { net, environment } = this.simulation.system;
    for (let transition; (transition = this.game.next()) !== undefined; this.game.setAside(transition)) {
      this.bindings = this.bindingsOf(transition);
      if (this.bindings.length > 0) return transition;
      if (transition === environment) return undefined;
      for (const variable of net.inscriptions[transition].reads)
        cached(this.blocked, variable, () => []).push(transition);
    }
    return undefined;
  }

  /** Takes the step that `next` has just named. */
  fire(transition: number, binding = this.bindings[0]): void {
    const { values } = this;
    const { net } = this.simulation.system;
    net.inscriptions[transition].writes.forEach((variable, index) => {
      if (values[variable] === binding[index]) return;
      values[variable] = binding[index];
      this.blocked.get(variable)?.forEach((reader) => this.game.offer(reader));
      this.blocked.delete(variable);
    });
    this.written.push(binding);
    this.game.fire(transition);
  }

  /** Takes a step by the label of a search, out of turn. False if its data blocks it. */
  take(label: number): boolean {
    const { system } = this.simulation;
    const transition = system.transitionOf(label);
    const binding = this.bindingsOf(transition)[system.bindingOf(label)];
    if (binding) this.fire(transition, binding);
    return binding !== undefined;
  }

  /** Lets the environment act although other steps could, as if those were slow. False if it has nothing to do. */
  hurry(): boolean {
    // A condition may look at the clock.
    for (const transitions of this.blocked.values()) for (const transition of transitions) this.game.offer(transition);
    this.blocked.clear();
    return this.take(this.simulation.system.environment);
  }

  private bindingsOf(transition: number): readonly Binding[] {
    const { environment, semantics } = this.simulation.system;
    return transition === environment ? this.simulation.acts(this) : semantics.bindings(transition, this.values);
  }
}
