/**
 * Conditions that every run meets, for refuting solutions of the state equation. In a solution, and in these
 * conditions, the places come first and then the number of firings of each transition.
 */
import { indicesWhere, unique } from "../../core/arrays.js";
import { holdAtLeast, holdAtMost, joined, type Condition } from "../../logic/condition.js";
import { raisable } from "../../net/raisable.js";
import type { Amount, Structure } from "../../net/structure.js";

export class Traps {
  private readonly placeCount: number;
  private readonly isReset: Uint8Array;

  constructor(private readonly structure: Structure) {
    this.placeCount = structure.net.places.length;
    this.isReset = new Uint8Array(this.placeCount);
    for (const { changes } of structure.rules)
      for (const { place, resets } of changes) if (resets) this.isReset[place] = 1;
  }

  refute(solution: Float64Array): Condition | undefined {
    const fires = (transition: number): boolean => solution[this.placeCount + transition] > 0;
    return this.emptiedTrap(solution, () => true) ?? this.unfedSiphon(fires) ?? this.emptiedTrap(solution, fires);
  }

  /**
   * Whoever takes from a trap puts back into it, so once marked it stays marked. If it is a trap only for the
   * transitions that `count`, it stays marked unless another one fires.
   */
  private emptiedTrap(solution: Float64Array, counts: (transition: number) => boolean): Condition | undefined {
    const { net, rules, consumers, producers } = this.structure;
    const isInside = this.largestTrap((place) => solution[place] === 0 && !this.isReset[place], counts);
    const feederOf = (place: number): number | undefined =>
      producers[place].find((transition) => solution[this.placeCount + transition] > 0);
    const marked = net.places.findIndex(({ tokens }, place) => tokens > 0 && isInside[place]);
    const seed =
      marked >= 0 ? marked : isInside.findIndex((inside, place) => inside > 0 && feederOf(place) !== undefined);
    if (seed < 0) return undefined;
    const trap = new Set([seed]);
    const refills = (transition: number): boolean => rules[transition].outputs.some(({ place }) => trap.has(place));
    for (const place of trap) {
      for (const transition of consumers[place]) {
        if (counts(transition) && !refills(transition))
          trap.add(rules[transition].outputs.find((output) => isInside[output.place])!.place);
      }
    }
    const drains = unique([...trap].flatMap((place) => consumers[place])).filter((transition) => !refills(transition));
    const options = [holdAtLeast([...trap], 1), this.someFires(drains)];
    return joined("or", marked >= 0 ? options : [...options, this.noneFires([feederOf(seed)!])]);
  }

  private largestTrap(isAllowed: (place: number) => boolean, counts: (transition: number) => boolean): Uint8Array {
    const { rules, producers } = this.structure;
    const isInside = new Uint8Array(this.placeCount).fill(1);
    const outputsInside = rules.map(({ outputs }) => outputs.length);
    const leaving = indicesWhere(isInside, (_, place) => !isAllowed(place));
    const drain = (transition: number): void => {
      if (outputsInside[transition] > 0 || !counts(transition)) return;
      for (const { place } of rules[transition].inputs) leaving.push(place);
    };
    rules.forEach((_, transition) => drain(transition));
    for (const place of leaving) {
      if (!isInside[place]) continue;
      isInside[place] = 0;
      for (const transition of producers[place]) {
        outputsInside[transition]--;
        drain(transition);
      }
    }
    return isInside;
  }

  /**
   * Transitions that each need more than the initial tokens of some place in a set, and only feed each other.
   * None of them fires unless the set is fed by a transition that does not need it so.
   */
  private unfedSiphon(fires: (transition: number) => boolean): Condition | undefined {
    const { net, rules, consumers, producers } = this.structure;
    const isShort = ({ place, tokens }: Amount): boolean => tokens > net.places[place].tokens;
    const { isRaised, mayFire } = raisable(this.structure, fires);
    const stuck = mayFire.findIndex((may, transition) => !may && fires(transition));
    if (stuck < 0) return undefined;
    const siphon = new Set<number>();
    const isBlocked = (transition: number): boolean =>
      rules[transition].inputs.some((input) => siphon.has(input.place) && isShort(input));
    const block = (transition: number): void => {
      if (!isBlocked(transition))
        siphon.add(rules[transition].inputs.find((input) => isShort(input) && !isRaised[input.place])!.place);
    };
    const raisers = (place: number): number[] =>
      producers[place].filter((transition) =>
        rules[transition].changes.some((change) => change.place === place && change.tokens > 0),
      );
    block(stuck);
    for (const place of siphon) raisers(place).filter(fires).forEach(block);
    const blocked = unique([...siphon].flatMap((place) => consumers[place])).filter(isBlocked);
    const feeders = unique([...siphon].flatMap(raisers)).filter((transition) => !isBlocked(transition));
    return joined("or", [this.noneFires(blocked), this.someFires(feeders)]);
  }

  private someFires(transitions: readonly number[]): Condition {
    return holdAtLeast(
      transitions.map((transition) => this.placeCount + transition),
      1,
    );
  }

  private noneFires(transitions: readonly number[]): Condition {
    return joined(
      "and",
      transitions.map((transition) => holdAtMost([this.placeCount + transition], 0)),
    );
  }
}
