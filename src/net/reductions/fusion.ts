import { exact } from "../../logic/condition.js";
import type { Draft, DraftPlace, DraftTransition, Weights } from "./draft.js";

/** Fusing may make this many transitions, even where that is more than it removes. */
const FEW_PAIRS = 6;

/** Whether the place starts empty, and lies between some transitions and others, with no weights and few pairs. */
export function isPassage(place: DraftPlace): boolean {
  const { tokens, producers, consumers } = place;
  if (tokens > 0 || producers.size === 0 || consumers.size === 0) return false;
  if (producers.size * consumers.size > Math.max(FEW_PAIRS, producers.size + consumers.size)) return false;
  for (const producer of producers) if (producer.outputs.get(place) !== 1 || consumers.has(producer)) return false;
  for (const consumer of consumers) if (consumer.inputs.get(place) !== 1) return false;
  return true;
}

/**
 * Replaces a passage by a transition for each pair of a producer and a consumer, which fires the one and then the other.
 * The consumer must need nothing else that the producer touches, and one of the two must be silent.
 */
export function fuseAround(draft: Draft, place: DraftPlace): void {
  const producers = [...place.producers];
  const consumers = [...place.consumers];
  const [[first], [second]] = [producers, consumers];
  const [guest, host] = arcsOf(first) < arcsOf(second) ? [first, second] : [second, first];
  if (producers.length + consumers.length === 2 && guest.limits.size + guest.resets.length === 0) {
    draft.removePlace(place);
    return draft.absorb(host, guest, [first.steps, second.steps]);
  }
  if (draft.arcsLeft < 0) return;
  draft.removePlace(place);
  for (const transition of [...producers, ...consumers]) draft.remove(transition);
  for (const producer of producers) for (const consumer of consumers) draft.add(fused(producer, consumer));
}

function arcsOf({ inputs, outputs }: DraftTransition): number {
  return inputs.size + outputs.size;
}

function fused(first: DraftTransition, second: DraftTransition): DraftTransition {
  return {
    inputs: added(first.inputs, second.inputs),
    outputs: added(first.outputs, second.outputs),
    limits: added(first.limits, second.limits),
    resets: [...first.resets, ...second.resets],
    steps: [first.steps, second.steps],
  };
}

function added(left: Weights, right: Weights): Weights {
  const sum = new Map(left);
  right.forEach((weight, place) => sum.set(place, exact((sum.get(place) ?? 0) + weight)));
  return sum;
}
