import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";
import { type Arc, MAX_TOKENS, type NetNode, type Place, type Transition } from "../net.js";
import type { ColourSet } from "./colour-set.js";
import type { DrawnNode, DrawnPlace, UnfoldedNet } from "./folding.js";
import { Naming } from "./naming.js";
import { Possibilities } from "./possibilities.js";
import { partsOf } from "./sorts.js";
import type { SymmetricArc, SymmetricNet, SymmetricPlace, SymmetricTransition } from "./symmetric-net.js";
import { type Binding, visitTokens } from "./terms.js";

/** Places, transitions and arcs made between two looks at the budget. */
const PARTS_PER_CHECK = 1 << 13;

/**
 * The place/transition net that behaves as the coloured one, without the colours and bindings that cannot occur.
 * @param heap The bytes of objects that there is room for, whatever the budget allows.
 */
export async function unfold(net: SymmetricNet, budget: Budget, heap = Infinity): Promise<UnfoldedNet> {
  const { sets, bindings } = await Possibilities.of(net, budget, heap);
  const builder = new Builder(new Naming(net), sets);
  const arcsAt = net.places.map(() => new Set<Arc["kind"]>());
  for (const { arcs } of net.transitions) for (const { kind, place } of arcs) arcsAt[place].add(kind);

  const places: DrawnPlace[] = [];
  for (const [index, place] of net.places.entries()) {
    const first = builder.places.length;
    for (const _ of builder.addPlace(place, sets[index])) if (budget.check()) await budget.breathe();
    const [isFilled, isEmptied] = [arcsAt[index].has("output"), arcsAt[index].has("input")];
    places.push({ ...drawnNode(place, first, builder.places.length), isFilled, isEmptied });
  }
  const transitions: DrawnNode[] = [];
  for (const [index, transition] of net.transitions.entries()) {
    const first = builder.transitions.length;
    const { count, slots } = bindings[index];
    for (const _ of builder.addTransition(transition, count, slots)) if (budget.check()) await budget.breathe();
    transitions.push(drawnNode(transition, first, builder.transitions.length));
  }
  return {
    places: builder.places,
    transitions: builder.transitions,
    arcs: builder.arcs,
    finalMarkings: [],
    folding: { places, transitions },
  };
}

function drawnNode({ id, origin }: NetNode, first: number, end: number): DrawnNode {
  return { id, origin, members: Array.from({ length: end - first }, (_, offset) => first + offset) };
}

function checked(count: number, { origin: { id, line, column } }: NetNode): number {
  if (count <= MAX_TOKENS) return count;
  const message = `"${id}" has too many tokens of one colour: counts go up to ${grouped(MAX_TOKENS)}.`;
  throw new InputError(message, { line, column, element: id });
}

/** Its methods yield when it is time to look at the budget. */
class Builder {
  readonly places: Place[] = [];
  readonly transitions: Transition[] = [];
  readonly arcs: Arc[] = [];
  /** By coloured place, the unfolded place of each colour. */
  private readonly placeOf: Map<number, number>[] = [];
  /** By unfolded place, the tokens of the bag in hand; `touched` lists those that have some. */
  private readonly counts: Float64Array;
  private readonly touched: number[] = [];
  private nextCheck = PARTS_PER_CHECK;

  constructor(
    private readonly naming: Naming,
    sets: readonly ColourSet[],
  ) {
    this.counts = new Float64Array(sets.reduce((sum, { colours }) => sum + colours.length, 0));
  }

  *addPlace(place: SymmetricPlace, { colours }: ColourSet): Generator<void> {
    const { places, counts } = this;
    const sorted = Float64Array.from(colours).sort();
    const placeOf = new Map<number, number>();
    sorted.forEach((colour, offset) => placeOf.set(colour, places.length + offset));
    this.placeOf.push(placeOf);
    visitTokens(place.tokens, new Float64Array(0), 1, (colour, count) => (counts[placeOf.get(colour)!] += count));
    const variables = [{ name: "", sort: place.sort }];
    for (const colour of sorted) {
      const { id, origin } = this.naming.node(place, variables, partsOf(place.sort, colour));
      const tokens = checked(counts[places.length], place);
      counts[places.length] = 0;
      places.push({ id, origin, tokens });
      if (this.isDue()) yield;
    }
  }

  *addTransition(transition: SymmetricTransition, count: number, slots: readonly number[]): Generator<void> {
    if (count === 0) return;
    const binding = new Float64Array(slots.length / count);
    for (let index = 0; index < count; index++) {
      for (let slot = 0; slot < binding.length; slot++) binding[slot] = slots[index * binding.length + slot];
      for (const arc of transition.arcs) this.addArcs(transition, arc, binding);
      const node = this.naming.node(transition, transition.variables, binding);
      this.transitions.push(transition.silent ? { ...node, silent: true } : node);
      if (this.isDue()) yield;
    }
  }

  private addArcs(owner: NetNode, { kind, place: drawn, bag }: SymmetricArc, binding: Binding): void {
    const { arcs, counts, touched } = this;
    const placeOf = this.placeOf[drawn];
    const transition = this.transitions.length;
    visitTokens(bag, binding, 1, (colour, count) => {
      // Only an inhibitor or reset arc can ask for a colour that never comes.
      const place = placeOf.get(colour);
      if (place === undefined) return;
      if (counts[place] === 0) touched.push(place);
      counts[place] += count;
    });
    for (const place of touched) {
      arcs.push({ kind, place, transition, weight: checked(counts[place], owner) });
      counts[place] = 0;
    }
    touched.length = 0;
  }

  private isDue(): boolean {
    const parts = this.places.length + this.transitions.length + this.arcs.length;
    if (parts < this.nextCheck) return false;
    this.nextCheck = parts + PARTS_PER_CHECK;
    return true;
  }
}
