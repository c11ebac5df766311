import { indicesWhere, lists } from "../../core/arrays.js";
import type { Inscription } from "../../net/coloured/coloured-net.js";
import { NetDependencies } from "../../net/dependencies.js";
import { MarkingSystem } from "../../net/marking-system.js";
import { compile } from "../../net/structure.js";
import type { Action } from "../action.js";
import type { BpelStep } from "./action.js";

/**
 * A BPEL net's dependencies, without the conflicts that its reset arcs only seem to make. Else every step of a scope
 * would depend on every fault in it, and a flow of n invokes would take 3^n states.
 *
 * - A step that `tidies` is never concurrent with the users of the places that it empties.
 * - Steps that leave exactly one token on a place commute.
 * - A step need not wait for one that `stops` its scope if that undoes all of it: both orders end alike. This keeps
 *   what a search with its graph keeps (`runFairly`), but a loop could put off the stop in a search without.
 */
export class BpelDependencies extends NetDependencies {
  private readonly joins: readonly boolean[];

  /** @param withValues Steps that write variables are not undone. */
  constructor(
    system: MarkingSystem,
    inscriptions: readonly Inscription<Action | BpelStep | undefined>[],
    withValues: boolean,
  ) {
    super(system, false);
    const { net, rules } = system.structure;
    const steps = inscriptions.map(({ action }) => (action?.kind === "bpel" ? action : undefined));
    this.joins = steps.map((step) => step?.joins === true);
    const emptied = rules.map(
      ({ changes }) => new Set(changes.flatMap(({ place, resets, tokens }) => (resets && tokens === 0 ? place : []))),
    );
    const arcs = net.arcs.filter(({ kind, place, transition }) => {
      const step = steps[transition];
      if (kind === "inhibitor") return !step?.joins;
      return kind !== "reset" || (emptied[transition].has(place) && !step?.tidies && !step?.stops);
    });
    const plain = new NetDependencies(new MarkingSystem(compile({ ...net, arcs }), system.initial), false);
    const offset = this.sets.length;
    for (const set of plain.sets) this.sets.push(set);
    plain.conflicts.forEach((sets, transition) => (this.conflicts[transition] = sets.map((set) => set + offset)));

    const users = lists(net.places.length);
    for (const { place, transition } of arcs) users[place].push(transition);
    const stops = indicesWhere(steps, (step) => step?.stops !== undefined && !step.tidies);
    stops.forEach((stop) => {
      const touched = new Set([...emptied[stop]].flatMap((place) => users[place]));
      this.conflicts[stop].push(this.sets.push([...touched]) - 1);
      const own = this.sets.push([stop]) - 1;
      for (const transition of touched) {
        const isUndone = rules[transition].changes.every(({ place }) => emptied[stop].has(place));
        const losesToken = rules[transition].inputs.some(({ place }) => emptied[stop].has(place));
        if (!isUndone || !losesToken || (withValues && inscriptions[transition].writes.length > 0))
          this.conflicts[transition].push(own);
      }
    });
  }

  /** The end of a flow blames its first unfinished branch. */
  override blockers(transition: number, into: number[]): number {
    const count = super.blockers(transition, into);
    return this.joins[transition] ? Math.min(count, 1) : count;
  }
}
