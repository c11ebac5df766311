import { cached, indicesWhere, unique } from "../core/arrays.js";
import { pastOf } from "../core/run.js";
import type { Fault } from "../explain/fault.js";
import { sparePlaces, waitOf, type Site } from "../explain/locate.js";
import { quotedPlaces, quotedTransitions } from "../net/names.js";
import { holders, type NetRun } from "../net/net-run.js";
import type { Structure } from "../net/structure.js";
import { endPlaces } from "../net/workflow.js";
import type { Edit } from "./repair-edits.js";

export type Candidate = { readonly description: string; readonly edits: readonly Edit[] };

/**
 * Small edits at the origin and the symptom of a fault in an ordinary net, likeliest first, none of them checked yet.
 * None makes a new source or end, which would change what counts as complete.
 */
export function* candidateRepairs(structure: Structure, fault: Fault, run: NetRun, site: Site): Generator<Candidate> {
  for (const candidate of new Editor(structure, run, site).candidates(fault))
    if (candidate && candidate.edits.length <= 4 * MOST_ARCS) yield candidate;
}

/** A gateway with more arcs is not turned into another kind, since that would be no small edit. */
const MOST_ARCS = 60;

class Editor {
  constructor(
    private readonly structure: Structure,
    private readonly run: NetRun,
    private readonly site: Site,
  ) {}

  /** Edits that do not apply are undefined. */
  *candidates(fault: Fault): Generator<Candidate | undefined> {
    const { structure, run, site } = this;
    const origin = site.origin === undefined ? undefined : run.events[site.origin].action;
    if (fault.kind === "deadlock" && fault.join !== undefined) {
      const { join } = fault;
      const { ready, missing } = waitOf(structure, join, run.marking);
      const bySupplier = this.bySupplier(this.inputs(join));
      if (origin !== undefined) {
        yield this.joinToMerge(join, [ready, missing], this.isFedByOrigin(ready));
        yield this.supply(this.endOfBranch(), missing);
        yield this.joinToMerge(join, bySupplier, bySupplier.length > 2);
        yield this.choiceToFork(origin);
        yield this.supply(origin, missing, this.endOfBranch() !== origin);
      }
      yield this.joinToMerge(join, [ready, missing], origin === undefined || !this.isFedByOrigin(ready));
      if (origin !== undefined) yield this.withdraw(origin, ready);
      yield this.stopWaiting(join, missing);
    } else if (fault.kind === "lack-of-synchronization") {
      const arrivals = unique(holders(run, [fault.place]).map((event) => run.events[event].action));
      const producers = structure.producers[fault.place];
      yield this.mergeToJoin(fault.place, producers);
      yield this.forkToChoice();
      if (arrivals.length < producers.length) yield this.mergeToJoin(fault.place, arrivals);
      for (const arrival of arrivals.toReversed()) yield this.cut(arrival, fault.place);
    } else if (fault.kind === "improper-completion") {
      yield this.forkToChoice();
      for (const place of sparePlaces(fault.final, run.marking).slice(0, 2)) {
        for (const event of holders(run, [place]).slice(-1)) yield this.cut(run.events[event].action, place);
      }
    } else if (fault.kind === "unbounded" && origin !== undefined) yield this.cut(origin, fault.places[0]);
    else if (fault.kind === "livelock") yield this.wayOut(fault.path[fault.loop]);
  }

  /** A join that waits for all its inputs becomes one step for each group of them. */
  private joinToMerge(join: number, groups: readonly (readonly number[])[], applies: boolean): Candidate | undefined {
    if (
      !applies ||
      groups.length < 2 ||
      this.inputs(join).length > MOST_ARCS ||
      groups.some((group) => group.length === 0)
    )
      return undefined;
    const edits = groups
      .slice(1)
      .flatMap((group, index) => [
        ...this.arcs("remove-arc", "input", join, group),
        ...this.newStep(this.freshId(join, index), group, this.outputs(join)),
      ]);
    const either =
      groups.length > 2
        ? "any one of its branches"
        : `either ${groups.map((group) => this.places(group)).join(" or ")}`;
    return { description: `Turn the join ${this.steps([join])} into a merge, which goes on after ${either}`, edits };
  }

  private supply(step: number, missing: readonly number[], applies = true): Candidate | undefined {
    const added = missing.filter((place) => !this.outputs(step).includes(place));
    if (!applies || added.length === 0 || added.some((place) => this.structure.producers[place].length === 0))
      return undefined;
    return {
      description: `Add ${arcsWord(added)} from ${this.steps([step])} to ${this.places(added)}, so that this branch reaches the join too`,
      edits: this.arcs("add-arc", "output", step, added),
    };
  }

  private withdraw(step: number, ready: readonly number[]): Candidate | undefined {
    const added = ready.filter((place) => !this.inputs(step).includes(place));
    if (added.length === 0) return undefined;
    return {
      description: `Add ${arcsWord(added)} from ${this.places(added)} to ${this.steps([step])}, so that this branch withdraws the waiting work`,
      edits: this.arcs("add-arc", "input", step, added),
    };
  }

  private stopWaiting(join: number, missing: readonly number[]): Candidate | undefined {
    const { net, producers, consumers } = this.structure;
    const keepsAnOutput = (step: number): boolean => this.outputs(step).some((place) => !missing.includes(place));
    const canGo = (place: number): boolean =>
      consumers[place].length === 1 && net.places[place].tokens === 0 && producers[place].every(keepsAnOutput);
    if (missing.length === this.inputs(join).length || !missing.every(canGo)) return undefined;
    return {
      description: `Remove ${this.places(missing)} with ${missing.length === 1 ? "its" : "their"} arcs, so that ${this.steps([join])} no longer waits there`,
      edits: missing.map((place) => ({ action: "remove-place", id: net.places[place].id })),
    };
  }

  /** The alternatives of a decision each get an input of their own from a new fork. */
  private choiceToFork(decision: number): Candidate | undefined {
    const inputs = this.inputs(decision);
    const rivals = unique(inputs.flatMap((place) => this.structure.consumers[place]));
    if (
      rivals.length < 2 ||
      rivals.length > MOST_ARCS ||
      rivals.some((rival) => String(this.inputs(rival)) !== String(inputs))
    )
      return undefined;
    const fork = this.freshId(decision, 0);
    const branches = rivals.flatMap((rival): Edit[] => {
      const place = this.freshId(rival, 1);
      return [
        ...this.arcs("remove-arc", "input", rival, inputs),
        { action: "add-place", id: place },
        { action: "add-arc", kind: "output", place, transition: fork },
        { action: "add-arc", kind: "input", place, transition: this.idOf(rival) },
      ];
    });
    return {
      description: `Turn the choice between ${this.steps(rivals)} into a fork, which starts ${rivals.length > 2 ? "them all" : "both"}`,
      edits: [...this.newStep(fork, inputs, []), ...branches],
    };
  }

  /** The steps each get an output of their own, and a new join feeds the places that they shared. */
  private mergeToJoin(place: number, steps: readonly number[]): Candidate | undefined {
    if (steps.length < 2 || steps.length > MOST_ARCS) return undefined;
    const shared = this.outputs(steps[0]).filter((output) =>
      steps.every((step) => this.outputs(step).includes(output)),
    );
    const join = this.freshId(steps[0], 0);
    const branches = steps.flatMap((step): Edit[] => {
      const own = this.freshId(step, 1);
      return [
        ...this.arcs("remove-arc", "output", step, shared),
        { action: "add-place", id: own },
        { action: "add-arc", kind: "output", place: own, transition: this.idOf(step) },
        { action: "add-arc", kind: "input", place: own, transition: join },
      ];
    });
    return {
      description: `Turn the merge at ${this.places([place])} into a join, which waits for ${this.steps(steps)}`,
      edits: [...this.newStep(join, [], shared), ...branches],
    };
  }

  /** The fork at the origin starts only one of the two branches that meet; a twin of it starts the other. */
  private forkToChoice(): Candidate | undefined {
    const { run, site } = this;
    if (site.origin === undefined || site.anchors.length < 2) return undefined;
    const fork = run.events[site.origin].action;
    const outputs = this.outputs(fork);
    if (outputs.length > MOST_ARCS) return undefined;
    const [first, second] = [site.anchors[0], site.anchors.at(-1)!].map((anchor) => {
      const past = pastOf(run, [anchor]);
      const delivered = (place: number): number | undefined =>
        run.deliveries[place].find(({ producer }) => producer === site.origin)!.consumer;
      return outputs.filter((place) =>
        anchor === site.origin ? delivered(place) === undefined : past[delivered(place) ?? -1],
      );
    });
    const [own, moved] = [
      first.filter((place) => !second.includes(place)),
      second.filter((place) => !first.includes(place)),
    ];
    if (own.length === 0 || moved.length === 0) return undefined;
    const twin = this.newStep(
      this.freshId(fork, 0),
      this.inputs(fork),
      outputs.filter((place) => !own.includes(place)),
    );
    return {
      description: `Turn the fork ${this.steps([fork])} into a choice, which starts either ${this.places(own)} or ${this.places(moved)}`,
      edits: [...this.arcs("remove-arc", "output", fork, moved), ...twin],
    };
  }

  private cut(step: number, place: number): Candidate | undefined {
    if (this.outputs(step).length < 2 || this.structure.producers[place].length < 2) return undefined;
    return {
      description: `Remove the arc from ${this.steps([step])} to ${this.places([place])}`,
      edits: this.arcs("remove-arc", "output", step, [place]),
    };
  }

  private wayOut(looping: number): Candidate | undefined {
    const [inputs, ends] = [this.inputs(looping), endPlaces(this.structure).slice(0, 1)];
    if (inputs.length === 0 || ends.length === 0) return undefined;
    return {
      description: `Give the loop a way out: add a step from ${this.places(inputs)} to ${this.places(ends)}`,
      edits: this.newStep(this.freshId(looping, 0), inputs, ends),
    };
  }

  /** Whether the waiting tokens come from the branch that the origin chose, as when a choice is closed by a join. */
  private isFedByOrigin(ready: readonly number[]): boolean {
    return pastOf(this.run, holders(this.run, ready))[this.site.origin!] === 1;
  }

  /** The last step that follows from the origin for certain, with no choice or join on the way. */
  private endOfBranch(): number {
    const { events } = this.run;
    const { producers } = this.structure;
    let last = this.site.origin!;
    for (const event of indicesWhere(events, (_, index) => index > last)) {
      const { causes, alternatives, action } = events[event];
      const isOwn = causes.length === 1 && causes[0] === last && alternatives.length === 0;
      if (isOwn && this.inputs(action).every((place) => producers[place].length === 1)) last = event;
    }
    return events[last].action;
  }

  /** Places that the same steps mark belong to one branch. */
  private bySupplier(places: readonly number[]): number[][] {
    const branches = new Map<string, number[]>();
    for (const place of places) cached(branches, String(this.structure.producers[place]), () => []).push(place);
    return [...branches.values()];
  }

  private newStep(id: string, inputs: readonly number[], outputs: readonly number[]): Edit[] {
    return [
      { action: "add-transition", id },
      ...this.arcs("add-arc", "input", id, inputs),
      ...this.arcs("add-arc", "output", id, outputs),
    ];
  }

  private arcs(
    action: "add-arc" | "remove-arc",
    kind: "input" | "output",
    step: number | string,
    places: readonly number[],
  ): Edit[] {
    const transition = typeof step === "string" ? step : this.idOf(step);
    return places.map((place) => ({ action, kind, place: this.structure.net.places[place].id, transition }));
  }

  /** An id that the net does not use, made from a transition's. Each `serial` gives another. */
  private freshId(transition: number, serial: number): string {
    const { places, transitions } = this.structure.net;
    let id = `${this.idOf(transition)}_new${serial + 1}`;
    while ([places, transitions].some((nodes) => nodes.some((node) => node.id === id))) id += "_";
    return id;
  }

  private idOf(transition: number): string {
    return this.structure.net.transitions[transition].id;
  }

  private inputs(transition: number): number[] {
    return this.structure.rules[transition].inputs.map(({ place }) => place);
  }

  private outputs(transition: number): number[] {
    return this.structure.rules[transition].outputs.map(({ place }) => place);
  }

  private steps(transitions: readonly number[]): string {
    return quotedTransitions(this.structure, transitions);
  }

  private places(places: readonly number[]): string {
    return quotedPlaces(this.structure, places);
  }
}

function arcsWord(places: readonly number[]): string {
  return places.length === 1 ? "an arc" : "arcs";
}
