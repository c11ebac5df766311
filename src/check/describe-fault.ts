import { indicesWhere, unique } from "../core/arrays.js";
import type { Fault } from "../explain/fault.js";
import { sparePlaces, waitOf, type Site } from "../explain/locate.js";
import { quotedPlaces, quotedTransitions } from "../net/names.js";
import { holders, type NetRun } from "../net/net-run.js";
import { placesRead } from "../net/predicate.js";
import type { Structure } from "../net/structure.js";
import { endPlaces } from "../net/workflow.js";
import { describeMarking } from "./assumptions.js";
import type { Finding } from "./finding.js";

type Description = Pick<Finding, "message" | "elements">;

/** A fault in one sentence, with the elements that it involves. */
export function describeFault(structure: Structure, fault: Fault, run: NetRun, site: Site): Description {
  return new Describer(structure, run, site).describe(fault);
}

class Describer {
  /** The transition at the origin, if there is one. */
  private readonly origin: number[];

  constructor(
    private readonly structure: Structure,
    private readonly run: NetRun,
    private readonly site: Site,
  ) {
    this.origin = this.actions(site.origin === undefined ? [] : [site.origin]);
  }

  describe(fault: Fault): Description {
    const { structure, run } = this;
    switch (fault.kind) {
      case "deadlock":
        return fault.join === undefined ? this.standstill() : this.starvation(fault.join);
      case "lack-of-synchronization":
        return this.overfill(fault.place);
      case "improper-completion": {
        const spare = sparePlaces(fault.final, run.marking);
        const left = describeMarking(
          structure,
          run.marking.map((tokens, place) => tokens - fault.final[place]),
        );
        return {
          message: `The process reaches its end with work left over: ${left} too many`,
          elements: this.ids(spare, this.origin),
        };
      }
      case "livelock": {
        const looping = unique(fault.path.slice(fault.loop));
        return {
          message: `The process can never finish: it goes round ${this.steps(looping)} with no way out`,
          elements: this.ids([], looping),
        };
      }
      case "unbounded": {
        const looping = unique(fault.path.slice(fault.loop));
        return {
          message: `Tokens pile up on ${this.places(fault.places)} without limit: ${this.steps(looping)} can repeat for ever, and each round adds more`,
          elements: this.ids(fault.places, looping),
        };
      }
      case "behaviour":
        return { message: fault.message, elements: fault.elements };
      case "goal": {
        const read = placesRead(structure, fault.predicate);
        const marked = read.filter((place) => run.marking[place] > 0);
        const shown = run.marking.map(() => 0);
        for (const place of marked) shown[place] = run.marking[place];
        const where =
          marked.length > 0
            ? `with ${describeMarking(structure, shown)}`
            : `with no token on ${this.places(read, "or")}`;
        return {
          message: `A state can be reached in which ${fault.claim}${read.length > 0 ? `, ${where}` : ""}`,
          elements: this.ids(marked.length > 0 ? marked : read, []),
        };
      }
    }
  }

  private standstill(): Description {
    const { run } = this;
    const marked = indicesWhere(run.marking, (tokens) => tokens > 0);
    const last = run.events.slice(-1).map(({ action }) => action);
    const when = last.length === 0 ? "Nothing can happen at the start" : `Nothing can happen after ${this.steps(last)}`;
    const left =
      marked.length === 0 ? "there is no token" : `it leaves ${describeMarking(this.structure, run.marking)}`;
    return { message: `${when}, and the net is not in a final marking: ${left}`, elements: this.ids(marked, last) };
  }

  private starvation(join: number): Description {
    const { ready, missing, blocking } = waitOf(this.structure, join, this.run.marking);
    const reasons = [
      ...(missing.length === 0 ? [] : [`waits for ${this.lack(join, missing)}`]),
      ...(blocking.length === 0 ? [] : [`is blocked for ever by the tokens on ${this.places(blocking)}`]),
    ];
    const hasEnded = endPlaces(this.structure).some((place) => this.run.marking[place] > 0);
    const leftover = hasEnded ? `; the case reaches an end with work left on ${this.places(ready)}` : "";
    return {
      message: `${this.steps([join])} ${reasons.join(", and ")}${leftover}`,
      elements: unique([...this.ids([], [join]), ...this.ids([...missing, ...blocking], this.origin)]),
    };
  }

  /** What the join waits for, and why that does not come. */
  private lack(join: number, missing: readonly number[]): string {
    const lastTakers = missing.flatMap((place) => this.run.deliveries[place].at(-1)?.consumer ?? []);
    const rivals = this.actions(lastTakers).filter((taker) => taker !== join);
    if (rivals.length === missing.length)
      return `a token on ${this.places(missing)}, which was taken by ${this.steps(unique(rivals))}`;
    const suppliers = unique(missing.flatMap((place) => this.structure.producers[place])).filter(
      (supplier) => supplier !== join,
    );
    return suppliers.length === 0
      ? `a token on ${this.places(missing)}, which no other step provides`
      : `${this.steps(suppliers, missing.length === 1 ? "or" : "and")}, which can no longer happen`;
  }

  private overfill(place: number): Description {
    const arrivals = unique(this.actions(holders(this.run, [place])));
    const elements = this.ids([place], [...arrivals.toReversed(), ...this.origin]);
    const where = this.places([place]);
    if (arrivals.length === 0) return { message: `${where} holds more than one token from the start`, elements };
    const followers = this.structure.consumers[place];
    const effect =
      followers.length === 0 ? "this end is reached twice" : `${this.steps(followers, "or")} can run twice`;
    const { origin, meeting, anchors } = this.site;
    const site =
      meeting === undefined || anchors.includes(meeting)
        ? `there, through ${this.steps(arrivals)}`
        : `earlier, at ${this.steps(this.actions([meeting]))}`;
    const cause =
      origin === undefined || origin === meeting
        ? `${this.steps(arrivals)} can put a second one there`
        : arrivals.length === 1 && arrivals[0] === this.origin[0]
          ? `${this.steps(arrivals)} can run again before its first token has moved on`
          : `parallel branches from ${this.steps(this.origin)} meet ${site}, and nothing waits for both`;
    return { message: `${where} gets two tokens, so ${effect}: ${cause}`, elements };
  }

  private actions(events: readonly number[]): number[] {
    return events.map((event) => this.run.events[event].action);
  }

  private steps(transitions: readonly number[], conjunction?: string): string {
    return quotedTransitions(this.structure, transitions, conjunction);
  }

  private places(places: readonly number[], conjunction?: string): string {
    return quotedPlaces(this.structure, places, conjunction);
  }

  private ids(places: readonly number[], transitions: readonly number[]): string[] {
    const { net } = this.structure;
    return unique([
      ...places.map((place) => net.places[place].origin.id),
      ...transitions.map((index) => net.transitions[index].origin.id),
    ]);
  }
}
