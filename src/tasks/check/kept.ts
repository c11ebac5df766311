import { indicesWhere } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { Origin } from "../../core/origin.js";
import type { Net } from "../../net/net.js";
import { originsOf } from "./examination.js";

/** Tells the origins that the option `keep` names, by id or by name. Throws if a name fits none of `origins`. */
export function keptBy(names: readonly string[], origins: Iterable<Origin>, noun: string): (origin: Origin) => boolean {
  if (names.length === 0) return () => false;
  const known = new Set<string>();
  for (const { id, name = id } of origins) known.add(id).add(name);
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new InputError(`There is no ${noun} "${unknown}" to keep.${didYouMean(unknown, known)}`, {
      element: unknown,
    });
  const wanted = new Set(names);
  return ({ id, name = id }) => wanted.has(id) || wanted.has(name);
}

/** The transitions that the names stand for. A place stands for those that mark it. */
export function keptTransitions(net: Net, names: readonly string[] = []): Set<number> {
  if (names.length === 0) return new Set();
  const isKept = keptBy(names, originsOf(net), "transition or place");
  const kept = new Set(indicesWhere(net.transitions, ({ origin }) => isKept(origin)));
  for (const { kind, place, transition } of net.arcs)
    if (kind === "output" && isKept(net.places[place].origin)) kept.add(transition);
  return kept;
}
