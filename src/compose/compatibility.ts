import { indicesWhere } from "../core/arrays.js";
import type { Composition } from "./composition.js";
import { KnownValues } from "./known-values.js";
import type { Setting } from "./space.js";
import { survey } from "./survey.js";

/** The two halves of Lange and Yoshida's k-multiparty compatibility. Null where the budget ended first. */
export interface Compatibility {
  /** From every state, each queued message can still be read and each party that waits to receive can still do so. */
  readonly safe: boolean | null;
  /** A party that is ready to send can always get room for it through the moves of the others. */
  readonly exhaustive: boolean | null;
}

/**
 * Lets each party in turn halt for good where it could send. It can always get room unless some run then ends, dead
 * or in a loop that cannot be left, with that queue still full; and reduced searches keep all such ends.
 */
export async function isExhaustive(setting: Setting): Promise<boolean | null> {
  const { duties, parties } = setting.composition;
  for (const party of parties.keys()) {
    const sends = indicesWhere(duties, (duty) => duty.party === party && duty.sends !== undefined);
    if (sends.length === 0) continue;
    const composition = withHalts(setting.composition, sends);
    const firstHalt = setting.composition.net.skeleton.places.length;
    let isStarved = false;
    const { isComplete } = await survey(
      { ...setting, composition, meaning: new KnownValues(composition) },
      {
        misses: "ignore",
        onEnding: (_, { system, queues }) => {
          isStarved ||= sends.some(
            (send, at) => system.marking[firstHalt + at] > 0 && queues.holdsBack(send, system.values),
          );
        },
      },
    );
    if (isStarved) return false;
    if (!isComplete) return null;
  }
  return true;
}

/** Gives each of the sends a rival that takes its tokens to a new place. */
function withHalts(composition: Composition, sends: readonly number[]): Composition {
  const { skeleton, inscriptions } = composition.net;
  const [places, transitions, arcs] = [[...skeleton.places], [...skeleton.transitions], [...skeleton.arcs]];
  const halts = new Map<number, number>();
  for (const send of sends) {
    const { origin } = transitions[send];
    const place = places.push({ id: `halted${send}`, origin, tokens: 0 }) - 1;
    const transition = transitions.push({ id: `halt${send}`, origin, silent: true }) - 1;
    halts.set(send, transition);
    arcs.push({ kind: "output", place, transition, weight: 1 });
  }
  for (const arc of skeleton.arcs) {
    const isNeed = arc.kind === "input" || arc.kind === "inhibitor";
    if (isNeed && halts.has(arc.transition)) arcs.push({ ...arc, transition: halts.get(arc.transition)! });
  }
  return {
    ...composition,
    net: {
      ...composition.net,
      skeleton: { ...skeleton, places, transitions, arcs },
      inscriptions: [...inscriptions, ...sends.map(() => ({ action: { kind: "route" }, reads: [], writes: [] }))],
    },
    duties: [...composition.duties, ...sends.map((send) => ({ party: composition.duties[send].party }))],
  };
}
