import type { History } from "../../core/history.js";

/** An event as it happened in one of the runs. */
export interface Occurrence {
  readonly label: string;
  readonly line?: number;
  /** The index of an outcome whose run has it. */
  readonly outcome: number;
  /** The causes that it has only there. */
  readonly after?: readonly string[];
}

/** Two events that no run has both of, and where the runs part. */
export interface Conflict {
  /** Two ways of one choice; one step that meets a resource in two states; or a step and the event that forestalls it. */
  readonly kind: "choice" | "order" | "preemption";
  readonly events: readonly [Occurrence, Occurrence];
}

const MOST_NAMED = 3;

/** The conflicts between runs, one for each outcome, that follow from no earlier conflict. */
export function conflictsAmong(histories: readonly History[]): Conflict[] {
  const conflicts = new Map<string, Conflict>();
  const slots = histories.map(({ events }) => new Map(events.map(({ slot }, event) => [slot, event])));
  const sideOf = (outcome: number): Side => ({ ...histories[outcome], slots: slots[outcome], outcome });
  for (let second = 1; second < histories.length; second++) {
    for (let first = 0; first < second; first++) {
      const [a, b] = [sideOf(first), sideOf(second)];
      const rivalries = rivalriesOf(a, b);
      for (const conflict of rivalries.length > 0 ? rivalries : [...preemptionsOf(a, b), ...preemptionsOf(b, a)]) {
        const key = conflict.events
          .map(({ label, line, after }) => JSON.stringify([label, line, after]))
          .sort()
          .join();
        if (!conflicts.has(key)) conflicts.set(key, conflict);
      }
    }
  }
  return [...conflicts.values()];
}

interface Side extends History {
  readonly slots: ReadonlyMap<number, number>;
  readonly outcome: number;
}

function occurrence({ events, outcome }: Side, event: number, causes: readonly number[] = []): Occurrence {
  const after = causes.slice(-MOST_NAMED).map((cause) => events[cause].label);
  return { label: events[event].label, line: events[event].origin.line, outcome, ...(after.length > 0 && { after }) };
}

/** The sources of an event that its counterpart lacks, or else such causes. */
function ownCauses(side: Side, event: number, other: Side, counterpart: number): number[] {
  const [sources, causes] = (["sources", "causes"] as const).map((field) => {
    const shared = new Set(other.events[counterpart][field].map((cause) => other.events[cause].slot));
    return side.events[event][field].filter((cause) => !shared.has(side.events[cause].slot));
  });
  return sources.length > 0 ? sources : causes;
}

function rivalriesOf(a: Side, b: Side): Conflict[] {
  const conflicts: Conflict[] = [];
  const hasParted = new Uint8Array(a.events.length);
  a.events.forEach(({ causes, sources, slot, step }, event) => {
    const rival = b.slots.get(slot);
    hasParted[event] = Number(causes.some((cause) => hasParted[cause] && !sources.includes(cause)));
    if (hasParted[event] || rival === undefined) return;
    const [mine, theirs] = [ownCauses(a, event, b, rival), ownCauses(b, rival, a, event)];
    const isChoice = step !== b.events[rival].step;
    if (!isChoice && mine.length + theirs.length === 0)
      return void (hasParted[event] = Number(causes.some((cause) => hasParted[cause])));
    hasParted[event] = 1;
    conflicts.push(
      isChoice
        ? { kind: "choice", events: [occurrence(a, event), occurrence(b, rival)] }
        : { kind: "order", events: [occurrence(a, event, mine), occurrence(b, rival, theirs)] },
    );
  });
  return conflicts;
}

/** The steps of `a` that an event of both runs left no time for in `b`. */
function preemptionsOf(a: Side, b: Side): Conflict[] {
  const isMissing = (event: number): boolean => !b.slots.has(a.events[event].slot);
  return a.events.flatMap(({ weakCauses, slot }, event): Conflict[] => {
    const missing = isMissing(event) ? [] : weakCauses.filter(isMissing).slice(0, MOST_NAMED);
    return missing.map((lost) => ({
      kind: "preemption",
      events: [occurrence(a, lost), occurrence(b, b.slots.get(slot)!)],
    }));
  });
}
