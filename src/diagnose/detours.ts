import type { Term } from "../logic/term.js";
import type { Behaviour, Ground } from "./behaviour.js";
import type { Subject } from "./subject.js";
import { walk } from "./walk.js";

/** The most steps, on all its ways together, of a decision that is looked into. */
const MOST_STEPS = 1000;

/** A step that writes, on one way from a decision to its join. */
export interface WayStep {
  readonly transition: number;
  readonly ground: Ground;
}

/** A decision of a path, with all the ways that a run could take from there to the join. */
export interface Detour {
  /** The index of the decision in the path. */
  readonly start: number;
  readonly ways: readonly (readonly WayStep[])[];
  /** The variables to which some way gives another value than the path does. */
  readonly differing: readonly number[];
}

/**
 * The detours of a path at its chosen decisions, by the index of their last step; inner ones come first. A failure
 * that needs no variable in which the ways differ does not need the decision, which spares trying each combination
 * of such decisions.
 */
export function detoursOf(subject: Subject, behaviour: Behaviour, path: readonly number[]): Map<number, Detour[]> {
  const { system, flow } = subject;
  const { rules } = system.control.structure;
  const detours = new Map<number, Detour[]>();
  const open: { start: number; join: number; ways: Way[]; before: Map<number, Term> }[] = [];
  let place = -1;
  walk(system, path, (index, transition, values, written) => {
    const { inputs, outputs } = rules[transition];
    // A step of another branch has come between, so the ways cannot be exchanged.
    if (inputs[0]?.place !== place) open.length = 0;
    place = outputs[0]?.place ?? -1;
    const join = flow.joinOf[transition];
    if (join >= 0 && behaviour.groundOf(transition, 0, values).chosen !== undefined) {
      const ways = waysFrom(subject, behaviour, inputs[0].place, join, values);
      const touched = ways?.flatMap(({ writes }) => [...writes.keys()]);
      if (ways) open.push({ start: index, join, ways, before: new Map(touched!.map((each) => [each, values[each]])) });
    }
    while (open.at(-1)?.join === place) {
      const { start, ways, before } = open.pop()!;
      const { outputs: set } = subject.steps[transition];
      const differing = [...before].flatMap(([variable, old]) => {
        const taken = set.includes(variable) ? written[set.lastIndexOf(variable)] : values[variable];
        return ways.some(({ writes }) => (writes.get(variable) ?? old) !== taken) ? [variable] : [];
      });
      detours.set(index, [...(detours.get(index) ?? []), { start, ways: ways.map(({ steps }) => steps), differing }]);
    }
  });
  return detours;
}

interface Way {
  readonly steps: readonly WayStep[];
  readonly writes: ReadonlyMap<number, Term>;
}

/** Every way between two places, whatever its conditions say. Undefined if they fork, loop or are too many. */
function waysFrom(
  { system, steps: all, flow }: Subject,
  behaviour: Behaviour,
  first: number,
  join: number,
  values: Int32Array,
): Way[] | undefined {
  const { rules, consumers } = system.control.structure;
  const ways: Way[] = [];
  const pending = [{ place: first, steps: [] as WayStep[], writes: new Map<number, Term>() }];
  for (let room = MOST_STEPS; pending.length > 0;) {
    const { place, steps, writes } = pending.pop()!;
    if (place === join) ways.push({ steps, writes });
    for (const transition of place === join ? [] : consumers[place]) {
      const { inputs, outputs } = rules[transition];
      if (room-- === 0 || flow.closes[transition] >= 0 || inputs.length !== 1 || outputs.length !== 1) return undefined;
      if (inputs[0].tokens !== 1 || outputs[0].tokens !== 1) return undefined;
      const next = { place: outputs[0].place, steps, writes: new Map(writes) };
      const { outputs: targets } = all[transition];
      if (targets.length > 0) {
        withWrites(values, writes, () => {
          const [binding] = behaviour.bindings(transition, values);
          targets.forEach((target, position) => next.writes.set(target, binding[position]));
          next.steps = [...steps, { transition, ground: behaviour.groundOf(transition, 0, values) }];
        });
      }
      pending.push(next);
    }
  }
  return ways;
}

function withWrites(values: Int32Array, writes: ReadonlyMap<number, Term>, work: () => void): void {
  const old = [...writes.keys()].map((variable) => [variable, values[variable]]);
  for (const [variable, value] of writes) values[variable] = value;
  work();
  for (const [variable, value] of old) values[variable] = value;
}
