import { lists, unique } from "../core/arrays.js";
import { listsOf } from "../core/lists-of.js";
import { displayName } from "../core/origin.js";
import { pastOf, predecessors, type Run, type RunEvent } from "../core/run.js";
import { ROLES, type EssentialStep, type NamedStep, type Role, type WitnessStep } from "./explanation.js";
import { NearestMembers } from "./nearest-members.js";

/** The events that hold each role. Any but the causes may be missing. */
export type Casting = { readonly [role in Role]?: readonly number[] };

/** Names an action for people. By default an event bears its origin's name, and alternatives are not named. */
export type Namer = (action: number) => string;

/** The cast events and the forks and joins that order them, as a partial order with the symptom as late as it can be. */
export function essentialSteps(run: Run, casting: Casting, nameOf?: Namer): EssentialStep[] {
  const roles = new Map<number, Role>();
  for (const role of ROLES) for (const event of casting[role] ?? []) if (!roles.has(event)) roles.set(event, role);
  const before = run.events.map(predecessors);
  const after = listsOf(before.length, (add) => {
    for (let event = 0; event < before.length; event++) for (const earlier of before[event]) add(earlier, event);
  });
  const cast = new Set(roles.keys());
  const past = pastOf(run, cast);
  const order = before.map((_, event) => event).filter((event) => past[event]);
  for (const event of [...junctions(order, before, cast), ...junctions(order.toReversed(), after, cast)]) {
    if (!roles.has(event)) roles.set(event, "milestone");
  }

  const late = new Set(casting.symptom);
  for (const event of order) if (before[event].some((earlier) => late.has(earlier))) late.add(event);
  const kept = [...roles.keys()].sort((a, b) => Number(late.has(a)) - Number(late.has(b)) || a - b);
  const direct = directPredecessors(run, kept);
  return kept.map((event, index) => {
    const { origin, alternatives } = run.events[event];
    const role = roles.get(event)!;
    const isChoice = nameOf !== undefined && alternatives.length > 0 && (role === "cause" || role === "origin");
    return {
      ...named(run.events[event], nameOf),
      role,
      after: direct[index],
      event,
      ...(origin.line !== undefined && { line: origin.line }),
      ...(isChoice && { instead: unique(alternatives.map(nameOf)) }),
    };
  });
}

/** The whole run, each event with the first reduction that drops it. `relevant` flags what the finding depends on. */
export function witnessSteps(
  run: Run,
  steps: readonly EssentialStep[],
  relevant: Uint8Array,
  nameOf?: Namer,
): WitnessStep[] {
  const essential = new Set(steps.map(({ event }) => event));
  return run.events.map((event, index) => {
    const dropped = !relevant[index] ? "unrelated" : event.alternatives.length === 0 ? "obvious" : "spurious";
    return {
      ...named(event, nameOf),
      stage: essential.has(index) ? "essential" : dropped,
      after: unique(predecessors(event)),
    };
  });
}

/** Per event of `kept`, the indices in `kept` of the events that come directly before it once all others are hidden. */
export function directPredecessors(run: Run, kept: readonly number[]): number[][] {
  const indexOf = new Map(kept.map((event, index) => [event, index]));
  const direct = lists(kept.length);
  const nearest = new NearestMembers(run.events.map(predecessors));
  for (let event = 0; event < run.events.length; event++) {
    const index = indexOf.get(event);
    const members = nearest.of(event);
    nearest.pass(event, members, index !== undefined);
    if (index !== undefined) direct[index] = members.map((member) => indexOf.get(member)!).sort((a, b) => a - b);
  }
  return direct;
}

function named({ origin, action }: RunEvent, nameOf?: Namer): Omit<NamedStep, "after"> {
  const name = nameOf?.(action) ?? displayName(origin);
  return name === origin.id ? { transition: origin.id } : { transition: origin.id, name };
}

/** The events at which lines from unordered members meet. Walked backwards these are forks, forwards joins. */
function junctions(
  order: readonly number[],
  neighbours: readonly (readonly number[])[],
  members: Set<number>,
): number[] {
  const nearest = new NearestMembers(neighbours);
  return order.filter((event) => {
    const behind = nearest.of(event);
    const isJunction = behind.length > 1 && !members.has(event);
    nearest.pass(event, behind, isJunction || members.has(event));
    return isJunction;
  });
}
