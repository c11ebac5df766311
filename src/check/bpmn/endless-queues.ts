import type { Arc, Net, Place, Transition } from "../../net/net.js";
import type { Structure } from "../../net/structure.js";

const KEPT = 2;

/**
 * A finite net that proves properties of one whose queues grow without limit. A queue forgets all but two messages
 * and notes that it did; from then on it may make messages up, so every real run is here too. At any time the net
 * may stop making them up for good. If it can complete even then, so can the real net, whose queues hold no less.
 */
export function withForgetfulQueues({ net, rules }: Structure, queues: readonly number[]): Net {
  const places: Place[] = [...net.places];
  const transitions: Transition[] = [...net.transitions];
  const arcs = [...net.arcs];
  const addPlace = (id: string, tokens: number): number => places.push({ id, origin: { id }, tokens, room: 1 }) - 1;
  const addStep = (id: string, ...parts: [Arc["kind"], number, number?][]): void => {
    const transition = transitions.push({ id, origin: { id } }) - 1;
    for (const [kind, place, weight = 1] of parts) arcs.push({ kind, place, transition, weight });
  };
  const mostAtOnce = net.places.map(() => 1);
  for (const { outputs } of rules)
    for (const { place, tokens } of outputs) mostAtOnce[place] = Math.max(mostAtOnce[place], tokens);
  const inventing = addPlace("(inventing)", 1);
  addStep("(stop inventing)", ["input", inventing]);
  for (const queue of queues) {
    const { id } = places[queue];
    const capacity = KEPT + mostAtOnce[queue];
    places[queue] = { ...places[queue], capacity, room: capacity };
    const forgot = addPlace(`(forgot ${id})`, 0);
    addStep(
      `(forget ${id})`,
      ["input", queue, KEPT + 1],
      ["output", queue, KEPT],
      ["reset", forgot],
      ["output", forgot],
    );
    const reads = [forgot, inventing].flatMap((place): [Arc["kind"], number][] => [
      ["input", place],
      ["output", place],
    ]);
    addStep(`(invent ${id})`, ...reads, ["inhibitor", queue], ["output", queue]);
  }
  return { ...net, places, transitions, arcs };
}
