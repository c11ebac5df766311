import { lists, unique } from "../core/arrays.js";
import { displayName } from "../core/origin.js";
import { pastOf, predecessors, type Run, type RunEvent } from "../core/run.js";
import { ROLES, type EssentialStep, type NamedStep, type Role, type WitnessStep } from "./explanation.js";

/** The events that hold each role. Any but the causes may be missing. */
export type Casting = { readonly [role in Role]?: readonly number[] };

/** Names an action for people. By default an event bears its origin's name, and alternatives are not named. */
export type Namer = (action: number) => string;

/** The cast events and the forks and joins that order them, as a partial order with the symptom as late as it can be. */
export function essentialSteps(run: Run, casting: Casting, nameOf?: Namer): EssentialStep[] {
  const roles = new Map<number, Role>();
  for (const role of ROLES) for (const event of casting[role] ?? []) if (!roles.has(event)) roles.set(event, role);
  const before = run.events.map(predecessors);
  const after = lists(before.length);
  before.forEach((events, event) => events.forEach((earlier) => after[earlier].push(event)));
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
    const members = nearest.advance(event, index !== undefined);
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
  const found = new Set<number>();
  for (const event of order) {
    const isJunction = !members.has(event) && nearest.of(event).length > 1;
    if (isJunction) found.add(event);
    nearest.advance(event, isJunction || members.has(event));
  }
  return [...found];
}

/** Walks a partial order and tracks, per event, the closest members at or behind it. */
class NearestMembers {
  private readonly nearest: (readonly number[] | undefined)[];
  /** Per member, its bit, and the bits of the members behind it. */
  private readonly bits = new Map<number, { own: bigint; behind: bigint }>();

  constructor(private readonly neighbours: readonly (readonly number[])[]) {
    this.nearest = Array.from({ length: neighbours.length });
  }

  /** The closest members strictly behind the event; none of them lies behind another. */
  of(event: number): readonly number[] {
    const neighbours = this.neighbours[event];
    if (neighbours.length === 1) return this.nearest[neighbours[0]] ?? [];
    const candidates = unique(neighbours.flatMap((neighbour) => this.nearest[neighbour] ?? []));
    const hidden = candidates.reduce((mask, member) => mask | this.bits.get(member)!.behind, 0n);
    return candidates.filter((member) => (hidden & this.bits.get(member)!.own) === 0n);
  }

  /** Passes the event, and returns `of(event)`. */
  advance(event: number, isMember: boolean): readonly number[] {
    const members = this.of(event);
    this.nearest[event] = isMember ? [event] : members;
    if (isMember) {
      const behind = members.reduce(
        (mask, member) => mask | this.bits.get(member)!.behind | this.bits.get(member)!.own,
        0n,
      );
      this.bits.set(event, { own: 1n << BigInt(this.bits.size), behind });
    }
    return members;
  }
}
