import { cached, unique } from "../core/arrays.js";
import type { Access, History, Shared, TrackedEvent } from "../core/history.js";
import { displayName } from "../core/origin.js";
import { colouredRunOf, type ColouredRun } from "../net/coloured/coloured-run.js";
import { runOf } from "../net/net-run.js";
import type { Narration, Simulation } from "./simulation.js";
import type { Walk } from "./walk.js";

/** The first `length` steps of a walk as events. Those that people never see are minor. */
export function historyOf(walk: Walk, length = walk.path.length): History {
  const { simulation } = walk;
  const { system } = simulation;
  const { inscriptions, variables, skeleton } = system.net;
  const path = walk.path.slice(0, length);
  const whole = replayed(walk, path);
  const control = runOf(
    system.control.structure,
    whole.events.map(({ action }) => action),
  );
  const words = whole.events.map(simulation.narrator());
  const isShared = variables.map(({ name, unordered }) => !unordered && !name.startsWith("("));
  const resources = new Map<string, Shared>();
  const turns = new Map<number, number>();
  /** The events that nothing has come after yet, and those for which the scenario's next step waits. */
  const latest = new Set<number>();
  let awaited: number[] = [];

  const events = whole.events.map(
    ({ action, origin, causes, weakCauses, alternatives, writers }, event): TrackedEvent => {
      const { label, time, says, after, instance, isFinal, isReply, isDecision }: Narration = words[event];
      // Instances that use one part of the net in turn do not cause each other.
      const own = (earlier: readonly number[]): number[] =>
        unique(earlier).filter((each) => each >= 0 && words[each].instance === instance);
      const { reads, writes } = inscriptions[action];
      const access = (variable: number, isWrite: boolean): Access => ({
        resource: cached(resources, `${variable} ${instance}`, () => ({ name: variables[variable].name })),
        writes: isWrite,
      });
      const needed = own([...control.events[event].causes, ...writers.filter((_, index) => !isShared[reads[index]])]);
      const allCauses = [...own(causes), ...(after === undefined ? [] : [after])];
      const isScenario = action === system.environment && label !== undefined;
      const weak = isScenario ? awaited : isFinal ? [...latest] : own(control.events[event].weakCauses);
      if (isScenario) awaited = [];
      if (isScenario || isReply) awaited.push(event);
      for (const cause of allCauses) latest.delete(cause);
      latest.add(event);
      const place = choiceOf(system, action);
      turns.set(place, (turns.get(place) ?? 0) + 1);
      const rivals = alternatives.map((rival) => skeleton.transitions[rival]).filter(({ silent }) => !silent);
      return {
        action,
        origin,
        causes: allCauses,
        weakCauses: weak.filter((earlier) => !allCauses.includes(earlier)),
        alternatives: isDecision && alternatives.length === 0 ? [action] : alternatives,
        label: label ?? displayName(origin),
        time,
        step: path[event],
        slot: turns.get(place)! * (skeleton.places.length + 1) + place,
        accesses: [
          ...reads
            .filter((variable) => isShared[variable] && !writes.includes(variable))
            .map((variable) => access(variable, false)),
          ...writes
            .filter((variable) => isShared[variable] && label !== undefined)
            .map((variable) => access(variable, true)),
        ],
        sources: own(causes).filter((cause) => !needed.includes(cause)),
        follows: own(weakCauses).filter((earlier) => !weak.includes(earlier)),
        says,
        isMinor: label === undefined,
        instead: unique(rivals.map((rival) => displayName(rival.origin))).filter(
          (name) => name !== displayName(origin),
        ),
        instance,
      };
    },
  );
  return { events };
}

/** The ways of a choice take the same token, so its place numbers the choice, from 1. The environment has 0. */
export function choiceOf({ control }: Simulation["system"], transition: number): number {
  return (control.structure.rules[transition].inputs[0]?.place ?? -1) + 1;
}

/** Replays the path, with what the environment did as it was recorded. */
function replayed({ simulation: { system }, acts }: Walk, path: readonly number[]): ColouredRun {
  const { semantics } = system;
  let act = 0;
  system.semantics = {
    initial: semantics.initial,
    bindings: (transition, values) =>
      transition === system.environment ? [acts[act++]] : semantics.bindings(transition, values),
  };
  try {
    return colouredRunOf(system, path);
  } finally {
    system.semantics = semantics;
  }
}
