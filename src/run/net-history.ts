import { cached, unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import type { Access, History, Shared, TrackedEvent } from "../core/history.js";
import { displayName } from "../core/origin.js";
import type { Run } from "../core/run.js";
import { Precedence } from "../explain/causality/precedence.js";
import { BLOCKED } from "../net/coloured/coloured-net.js";
import { colouredRunOf, type ColouredEvent, type ColouredRun } from "../net/coloured/coloured-run.js";
import type { Narration, Simulation } from "./simulation.js";
import type { Walk } from "./walk.js";

/** Most lists of an event are empty, and a long run would hold a million of them. */
const NONE: readonly never[] = [];
const MOST_COMPARED = 4;

/** The steps of a walk as events. Those that people never see are minor. */
export function historyOf({ simulation, path, written }: Walk, budget: Budget): History {
  const { system } = simulation;
  const run = colouredRunOf(system, path, (transition, values, event) => {
    budget.check();
    return transition === path[event] ? [written[event]] : system.semantics.bindings(transition, values);
  });
  return tracked(simulation, run, () => budget.check());
}

/** The first steps of a walk whose budget has ended, so that nothing is evaluated again. */
export function beginningOf({ simulation, path, written }: Walk, length: number): History {
  const run = colouredRunOf(simulation.system, path.slice(0, length), (transition, _, event) =>
    transition === path[event] ? [written[event]] : BLOCKED,
  );
  return tracked(simulation, run);
}

/** The ways of a choice take the same token, so its place numbers the choice, from 1. The environment has 0. */
export function choiceOf({ control }: Simulation["system"], transition: number): number {
  return (control.structure.rules[transition].inputs[0]?.place ?? -1) + 1;
}

function tracked(simulation: Simulation, run: ColouredRun, onEvent?: () => void): History {
  const tracker = new Tracker(simulation, run.control);
  const events = run.events.map((event, index) => {
    onEvent?.();
    return tracker.add(event, index);
  });
  return { events };
}

function those<Item>(items: readonly Item[], passes: (item: Item, index: number) => boolean): readonly Item[] {
  if (items.length > 0 && items.every(passes)) return items;
  return items.some(passes) ? items.filter(passes).slice() : NONE;
}

function without(events: readonly number[], others: readonly number[]): readonly number[] {
  if (events.length === 0 || others.length === 0) return events.length === 0 ? NONE : events;
  const excluded = new Set(others);
  return those(events, (event) => !excluded.has(event));
}

/** Takes the events of one run in their order. */
class Tracker {
  private readonly system: Simulation["system"];
  private readonly narrate: ReturnType<Simulation["narrator"]>;
  /** Per variable, whether branches can race for it. */
  private readonly isShared: readonly boolean[];
  private readonly resources = new Map<string, Shared>();
  /** Per event its instance, and per choice how often it has been made. */
  private readonly instances: (number | undefined)[] = [];
  private readonly turns: Int32Array;
  /** The events that nothing has come after yet, and those for which the scenario's next step waits. */
  private readonly latest = new Set<number>();
  private awaited: number[] = [];
  private order: Precedence | undefined;

  constructor(
    simulation: Simulation,
    private readonly control: Run,
  ) {
    const { variables, skeleton } = (this.system = simulation.system).net;
    this.narrate = simulation.narrator();
    this.isShared = variables.map(({ name, unordered }) => !unordered && !name.startsWith("("));
    this.turns = new Int32Array(skeleton.places.length + 1);
  }

  add(event: ColouredEvent, index: number): TrackedEvent {
    const control = this.control.events[index];
    const { system, instances, turns, latest } = this;
    const { action, origin, alternatives, writers } = event;
    const words = this.narrate(event, index);
    const { label, time, says, after, instance, isFinal, isReply, isDecision } = words;
    instances.push(instance);
    // Instances that use one part of the net in turn do not cause each other.
    const own = (earlier: readonly number[]): readonly number[] =>
      those(earlier, (each) => instances[each] === instance);
    const { reads } = system.net.inscriptions[action];
    const needed = [...control.causes, ...writers.filter((_, read) => !this.isShared[reads[read]])];
    const direct = own(label === undefined ? without(event.causes, this.implied(control.causes)) : event.causes);
    const causes = after === undefined ? direct : [...direct, after];
    const isScenario = action === system.environment && label !== undefined;
    const weak = isScenario ? this.awaited : isFinal ? [...latest] : own(control.weakCauses);
    if (isScenario) this.awaited = [];
    if (isScenario || isReply) this.awaited.push(index);
    for (const cause of causes) latest.delete(cause);
    latest.add(index);
    const choice = choiceOf(system, action);
    return {
      action,
      origin,
      causes,
      weakCauses: without(weak, causes),
      alternatives: alternatives.length > 0 ? alternatives : isDecision ? [action] : NONE,
      label: label ?? displayName(origin),
      time,
      step: action,
      slot: ++turns[choice] * turns.length + choice,
      accesses: this.accessesOf(action, words),
      sources: event.causes.length === control.causes.length ? NONE : without(direct, needed),
      follows: without(own(event.weakCauses), weak),
      says,
      isMinor: label === undefined,
      instead: this.passedOver(event),
      instance,
    };
  }

  /**
   * Those of a few events that cause another of them. The end of a scope has its start for a cause; were that passed
   * on, each step of a sequence of scopes would name one of every scope before it.
   */
  private implied(causes: readonly number[]): readonly number[] {
    if (causes.length < 2 || causes.length > MOST_COMPARED) return NONE;
    const { events } = this.control;
    const order = (this.order ??= new Precedence(events.length, (event) => events[event].causes));
    return causes.filter((cause) => causes.some((other) => other !== cause && order.precedes(cause, other)));
  }

  private accessesOf(transition: number, { instance, label }: Narration): readonly Access[] {
    const { inscriptions, variables } = this.system.net;
    const { reads, writes } = inscriptions[transition];
    const access = (variable: number): Access => ({
      resource: cached(this.resources, `${variable} ${instance}`, () => ({ name: variables[variable].name })),
      writes: writes.includes(variable),
    });
    const used = [...without(reads, writes), ...(label === undefined ? NONE : writes)];
    const shared = those(used, (variable) => this.isShared[variable]);
    return shared.length === 0 ? NONE : shared.map(access);
  }

  private passedOver({ alternatives, origin }: ColouredEvent): readonly string[] {
    if (alternatives.length === 0) return NONE;
    const rivals = alternatives.map((rival) => this.system.net.skeleton.transitions[rival]);
    const names = unique(rivals.flatMap((rival) => (rival.silent ? [] : displayName(rival.origin))));
    return those(names, (name) => name !== displayName(origin));
  }
}
