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
      let found = rivalriesOf(a, b, ["sources", "causes"]);
      if (found.length === 0) found = [...preemptionsOf(a, b), ...preemptionsOf(b, a)];
      // Who came first may also decide who waits for ever, which leaves no trace in any causes.
      if (found.length === 0) found = rivalriesOf(a, b, ["follows"]);
      for (const conflict of found) {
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

type Link = "sources" | "causes" | "follows";

/** What an event has and its counterpart lacks, of the first kind of link in which there is any. */
function ownCauses(side: Side, event: number, other: Side, counterpart: number, links: readonly Link[]): number[] {
  for (const link of links) {
    const shared = new Set(other.events[counterpart][link].map((cause) => other.events[cause].slot));
    const own = side.events[event][link].filter((cause) => !shared.has(side.events[cause].slot));
    if (own.length > 0) return own;
  }
  return [];
}

function rivalriesOf(a: Side, b: Side, links: readonly Link[]): Conflict[] {
  const conflicts: Conflict[] = [];
  const hasParted = new Uint8Array(a.events.length);
  a.events.forEach(({ causes, sources, slot, step }, event) => {
    const rival = b.slots.get(slot);
    hasParted[event] = Number(causes.some((cause) => hasParted[cause] && !sources.includes(cause)));
    if (hasParted[event] || rival === undefined) return;
    const [mine, theirs] = [ownCauses(a, event, b, rival, links), ownCauses(b, rival, a, event, links)];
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
