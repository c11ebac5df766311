import { cached, lists } from "../../core/arrays.js";
import { graphOf, strongComponents } from "../../core/components.js";
import { exact } from "../../logic/condition.js";
import {
  isSilent,
  takesOneToken,
  type Draft,
  type DraftPlace,
  type ReductionRule,
  type Steps,
  type Weights,
} from "./draft.js";

/** A silent transition that carries one token from one place to another. */
interface Move {
  readonly from: DraftPlace;
  readonly to: DraftPlace;
  readonly steps: Steps;
}

/** Places with more tokens or heavier arcs are left alone, since each token's way is spelt out. */
const MOST_CARRIED = 100;

/**
 * Places between which silent transitions carry single tokens to and fro are as good as one, the hub. In a witness
 * each token is carried to the hub when it arrives, and from there to where it is needed.
 */
export const freeCycles: ReductionRule = {
  keeps: ["reachability"],
  apply(draft) {
    const moves: Move[] = [];
    for (const transition of draft.transitions) {
      const { inputs, outputs, steps } = transition;
      if (!takesOneToken(transition) || outputs.size !== 1 || !isSilent(transition)) continue;
      const [[from], [[to, weight]]] = [inputs.keys(), outputs];
      if (weight === 1 && from !== to && isLight(from) && isLight(to)) moves.push({ from, to, steps });
    }
    const numbers = new Map([...draft.places].map((place, number) => [place, number]));
    const successors = lists(numbers.size);
    for (const { from, to } of moves) successors[numbers.get(from)!].push(numbers.get(to)!);
    const { of, count } = strongComponents(graphOf(successors), numbers.values());
    const cycles = lists<Move>(count);
    for (const move of moves) {
      const component = of[numbers.get(move.from)!];
      if (component === of[numbers.get(move.to)!]) cycles[component].push(move);
    }
    for (const cycle of cycles) if (cycle.length > 0) merge(draft, cycle);
    return draft.places.size < numbers.size;
  },
};

function isLight(place: DraftPlace): boolean {
  for (const { inputs } of place.consumers) if (inputs.get(place)! > MOST_CARRIED) return false;
  for (const { outputs } of place.producers) if (outputs.get(place)! > MOST_CARRIED) return false;
  return place.tokens <= MOST_CARRIED;
}

/** Per place other than the hub, the steps that carry a token there from the hub, or back. */
function routes(hub: DraftPlace, moves: readonly Move[], isOutward: boolean): Map<DraftPlace, Steps> {
  const onward = new Map<DraftPlace, Move[]>();
  for (const move of moves) cached(onward, isOutward ? move.from : move.to, () => []).push(move);
  const found = new Map<DraftPlace, Steps>([[hub, []]]);
  for (const [place, route] of found) {
    for (const { from, to, steps } of onward.get(place)!) {
      const longer = place === hub ? steps : isOutward ? [route, steps] : [steps, route];
      cached(found, isOutward ? to : from, () => longer);
    }
  }
  found.delete(hub);
  return found;
}

function merge(draft: Draft, moves: readonly Move[]): void {
  const hub = moves[0].from;
  const outward = routes(hub, moves, true);
  const homeward = routes(hub, moves, false);
  const reroute = (weights: Weights, by: Map<DraftPlace, Steps>, steps: Steps[]): Weights => {
    const merged: Weights = new Map();
    weights.forEach((weight, place) => {
      const target = by.has(place) ? hub : place;
      merged.set(target, exact((merged.get(target) ?? 0) + weight));
      for (let token = 0; by.has(place) && token < weight; token++) steps.push(by.get(place)!);
    });
    return merged;
  };
  const spokes = [...outward.keys()];
  for (const transition of new Set(spokes.flatMap(({ consumers, producers }) => [...consumers, ...producers]))) {
    const steps: Steps[] = [];
    const inputs = reroute(transition.inputs, outward, steps);
    steps.push(transition.steps);
    draft.remove(transition);
    draft.add({ ...transition, inputs, outputs: reroute(transition.outputs, homeward, steps), steps });
  }
  hub.tokens += reroute(new Map(spokes.map((place) => [place, place.tokens])), homeward, draft.opening).get(hub)!;
  for (const place of spokes) draft.removePlace(place);
}
