import { cached } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import { InputError } from "../../../core/errors.js";
import type { Origin } from "../../../core/origin.js";
import { grouped } from "../../../core/wording.js";
import type { Arc, Net } from "../../../net/net.js";
import { FreshIds } from "../../ids.js";
import type { Container, FlowNode, MessageFlow, SequenceFlow } from "../elements.js";

/** Calls copy the process that they call, and joins watch whole regions, so a small file can ask for a huge net. */
const MAX_PLACES = 1_000_000;
const MAX_ARCS = 10_000_000;

/**
 * What a place stands for. Tokens on the first two kinds keep their scope running.
 * - `flow`: a sequence flow, or a link
 * - `busy`: an activity that runs, or an event that is being handled
 * - `message`: messages or signals in transit
 * - `count`: how often an end event has fired
 * - `memory`: anything else that the net must remember
 */
export type PlaceKind = "flow" | "busy" | "message" | "count" | "memory";

export interface Spot {
  readonly kind: PlaceKind;
  readonly origin: Origin;
  /** Tells the places of one element apart. */
  readonly suffix?: string;
  readonly node?: FlowNode;
  readonly flow?: SequenceFlow;
  readonly message?: MessageFlow;
  readonly tokens?: number;
}

/** One copy of a process or a sub-process in the net. */
export class Scope {
  /** Its own places, without those of the scopes inside. */
  readonly places: number[] = [];
  /** Places outside it, which are emptied when it ends but not when it is interrupted. */
  readonly lasting: number[] = [];
  readonly children: Scope[] = [];
  readonly root: Scope;
  readonly depth: number;
  /** For a compensation handler, the scope whose work it undoes. */
  undoes?: Scope;

  /** @param owner The sub-process or the call activity. */
  constructor(
    readonly container: Container,
    readonly parent?: Scope,
    readonly owner?: FlowNode,
  ) {
    this.root = parent?.root ?? this;
    this.depth = (parent?.depth ?? 0) + 1;
    parent?.children.push(this);
  }

  get allPlaces(): number[] {
    const scopes: Scope[] = [this];
    for (const scope of scopes) for (const child of scope.children) scopes.push(child);
    return scopes.flatMap(({ places }) => places);
  }

  isWithin(other: Scope): boolean {
    if (other === this) return true;
    for (let at = this.parent; at; at = at.parent) if (at === other) return true;
    return false;
  }
}

/** What a transition stands for. */
export interface Step {
  /** Missing where a whole process starts or ends. */
  readonly node?: FlowNode;
  readonly origin: Origin;
  /**
   * - `run`: the node happens, or the activity starts
   * - `finish`: an activity that had started completes
   * - `route`: bookkeeping, for which no token waits
   */
  readonly role: "run" | "finish" | "route";
  readonly from: readonly number[];
  readonly to: readonly number[];
  /** The flows that it chose, where it had a choice. */
  readonly chosen?: readonly SequenceFlow[];
  readonly unless?: readonly number[];
  readonly clears?: readonly number[];
  /** Scopes that it empties, with all inside them. */
  readonly wipes?: readonly Scope[];
  /** It waits until nothing runs in this scope, and then empties it. */
  readonly closes?: Scope;
}

export function isControl({ kind }: Spot): boolean {
  return kind === "flow" || kind === "busy";
}

/** The places and steps of a net in the making. Arcs are laid at the end, when every scope knows its places. */
export class Draft {
  readonly spots: Spot[] = [];
  readonly scopes: (Scope | undefined)[] = [];
  readonly steps: Step[] = [];
  private readonly known = new Map<Scope | undefined, Map<string, Map<object, number>>>();

  constructor(readonly budget: Budget | undefined) {}

  place(scope: Scope | undefined, spot: Spot): number {
    if (this.spots.length === MAX_PLACES) throw tooLarge(spot.origin, `${grouped(MAX_PLACES)} places`);
    scope?.places.push(this.spots.length);
    this.scopes.push(scope);
    return this.spots.push(spot) - 1;
  }

  /** The one place of this kind and suffix that an element has in a scope. */
  shared(scope: Scope | undefined, element: object, spot: Spot): number {
    return cached(this.placesOfSort(scope, spot.suffix ?? spot.kind), element, () => this.place(scope, spot));
  }

  protected placesOfSort(scope: Scope | undefined, sort: string): Map<object, number> {
    return cached(cached(this.known, scope, newMap<string, Map<object, number>>), sort, newMap<object, number>);
  }

  build(name: string | undefined): Net {
    const arcs: Arc[] = [];
    let transition = -1;
    const lay = (kind: Arc["kind"], places: readonly number[] | undefined): void => {
      if (places) for (const place of places) arcs.push({ kind, place, transition, weight: 1 });
    };
    for (const { origin, from, to, unless, clears, wipes, closes } of this.steps) {
      this.budget?.check();
      transition++;
      lay("input", from);
      lay("output", to);
      lay("inhibitor", unless);
      lay("reset", clears);
      lay("reset", closes?.lasting);
      for (const scope of wipes ?? []) lay("reset", scope.allPlaces);
      for (const place of closes?.places ?? []) lay(isControl(this.spots[place]) ? "inhibitor" : "reset", [place]);
      if (arcs.length > MAX_ARCS) throw tooLarge(origin, `${grouped(MAX_ARCS)} arcs`);
    }
    const placeIds = distinctIds(this.spots.map(({ origin: { id }, suffix }) => (suffix ? `${id}.${suffix}` : id)));
    const stepIds = distinctIds(this.steps.map(({ origin: { id }, role }) => (role === "run" ? id : `${id}.${role}`)));
    return {
      name,
      places: this.spots.map(({ origin, tokens = 0 }, place) => ({ id: placeIds[place], origin, tokens })),
      transitions: this.steps.map(({ origin }, step) => ({ id: stepIds[step], origin })),
      arcs,
      finalMarkings: [],
    };
  }
}

function newMap<K, V>(): Map<K, V> {
  return new Map();
}

/** Numbers all that share a wish, so that no id stands for only a part of its element. */
function distinctIds(wishes: readonly string[]): string[] {
  const seen = new Set<string>();
  const counts = new Map<string, number>();
  for (const wish of wishes) if (seen.size === seen.add(wish).size) counts.set(wish, 0);
  const fresh = new FreshIds(wishes.filter((wish) => wish.includes(".")));
  return wishes.map((wish) => {
    const count = counts.get(wish);
    if (count === undefined) return wish;
    counts.set(wish, count + 1);
    return fresh.like(`${wish}.${count + 1}`);
  });
}

export function tooLarge({ id, line, column }: Origin, limit: string): InputError {
  const message = `The model is too large at "${id}": its net would have more than ${limit}.`;
  return new InputError(message, { line, column, element: id });
}
