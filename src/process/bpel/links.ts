import { cached, unique } from "../../core/arrays.js";
import { displayName, type Origin } from "../../core/origin.js";
import { standardFault } from "./faults.js";
import type { BpelTranslation } from "./translation.js";
import { allActivities, innerActivities, type BpelActivity, type BpelOwn, type Link, type Linked } from "./tree.js";
import { questionOf } from "./xpath.js";

type Source = Linked["sources"][number];

/** A link is false if it is `known` and not `taken`. */
interface LinkPlaces {
  readonly known: number;
  readonly taken: number;
  /** What its flow empties when it starts and ends. */
  readonly flowPlaces: number[];
  /** The transitions that wait for it, and the isolated scopes that it leaves. */
  readonly waiters: number[];
  readonly holders: number[];
}

/** Flows, their links, and dead-path elimination. */
export class Links {
  /** The links of the flows around the activity that is being translated. */
  private readonly open = new Map<Link, LinkPlaces>();
  /** The targets of the join condition that is being translated. */
  private joined = new Map<string, LinkPlaces>();

  constructor(private readonly net: BpelTranslation) {}

  flow({ origin, links, branches }: Extract<BpelOwn, { kind: "flow" }>, from: number, to: number): void {
    const { net, open } = this;
    const flowPlaces: number[] = [];
    for (const link of links) {
      const [known, taken] = [net.place(link.origin, "is decided"), net.place(link.origin, "is true")];
      open.set(link, { known, taken, flowPlaces, waiters: [], holders: [] });
      flowPlaces.push(known, taken);
    }
    const firsts = branches.map((branch) => net.before(branch.origin));
    const lasts = branches.map((branch) => net.place(branch.origin, "has ended"));
    net.move({ origin, from: [from], to: firsts, clears: flowPlaces, tidies: true });
    const unless: number[] = [];
    const broken = (): number => (unless[0] ??= net.place(origin, "has a branch that failed"));
    branches.forEach((branch, index) =>
      net.beside(firsts, index, () =>
        net.within({ branch: { end: lasts[index], broken } }, () => net.activity(branch, firsts[index], lasts[index])),
      ),
    );
    const ends = { clears: flowPlaces, tidies: true, joins: true };
    net.move({ origin: { ...origin, name: `end of ${displayName(origin)}` }, from: lasts, to: [to], unless, ...ends });
    if (unless.length > 0 && net.context.branch) {
      net.move({ origin, silent: true, from: [...lasts, ...unless], ...net.breakingOff([], []), ...ends });
    }
    for (const link of links) {
      const { waiters, holders } = open.get(link)!;
      for (const waiter of waiters) for (const busy of holders) net.builder.arc("inhibitor", busy, waiter);
      open.delete(link);
    }
  }

  linked(node: Linked, from: number, to: number): void {
    const { net } = this;
    const { origin, body, sources } = node;
    let ended = sources.length === 0 ? to : net.place(origin, "has ended");
    net.activity(body, node.targets.length === 0 ? from : this.join(node, from, to), ended);
    // With values left open, conditions that say the same or the opposite are one decision.
    const groups = new Map<unknown, { readonly source: Source; readonly isNegated: boolean }[]>();
    for (const source of sources) {
      const { key, isNegated } =
        net.plan.concrete || !source.condition?.xpath.syntax
          ? { key: source.condition, isNegated: false }
          : questionOf(source.condition.xpath.syntax);
      cached(groups, key, () => []).push({ source, isNegated });
    }
    [...groups.values()].forEach((group, index) => {
      const [
        {
          source: { condition, origin: at },
          isNegated,
        },
      ] = group;
      const next = index === groups.size - 1 ? to : net.place(origin, "has ended");
      const decided = (outcome: boolean): number[] =>
        group.flatMap((member) => {
          const { known, taken } = this.open.get(member.source.link)!;
          return (member.isNegated === isNegated) === outcome ? [known, taken] : [known];
        });
      const [yes, no] = condition ? [net.place(at, "becomes true"), net.place(at, "becomes false")] : [ended, ended];
      if (condition) {
        net.condition(condition, at, ended, yes, no);
        net.route(at, [no], [next, ...decided(false)]);
      }
      net.route(at, [yes], [next, ...decided(true)]);
      ended = next;
    });
  }

  /** Leads to `yes` or `no` by the status of a target of the current join condition. */
  status(name: string, origin: Origin, from: number, yes: number, no: number): void {
    const { taken } = this.joined.get(name)!;
    this.net.move({ origin, silent: true, from: [from], to: [yes], needs: [taken] });
    this.net.move({ origin, silent: true, from: [from], to: [no], unless: [taken] });
  }

  /** Makes the links that leave the skipped activities false, each once the links that its source awaits are decided. */
  bypass(skipped: readonly BpelActivity[], origin: Origin, from: number, to: number): void {
    const { net, open } = this;
    const marked = [to];
    for (const [link, awaited] of awaitedBy(skipped)) {
      const places = open.get(link);
      const needs = [...awaited].flatMap((other) => open.get(other)?.known ?? []);
      if (places && needs.length === 0) marked.push(places.known);
      else if (places) {
        const pending = net.lasting(link.origin, "is to be false");
        net.move({ origin, silent: true, from: [pending], to: [places.known], needs });
        places.flowPlaces.push(pending);
        net.instance.leftovers.push(pending);
        marked.push(pending);
      }
    }
    net.route(origin, [from], marked);
  }

  /** The places that say that the links which leave these activities are decided. */
  leaving(activities: readonly BpelActivity[]): number[] {
    return this.open.size === 0 ? [] : this.sourcesIn(activities).map(({ known }) => known);
  }

  /** Hides the links that leave an isolated scope until it has ended. */
  holdBack(scope: BpelActivity, busy: number): void {
    const targets = allActivities([scope]).flatMap((node) => (node.kind === "linked" ? node.targets : []));
    const inner = new Set(targets.map((link) => this.open.get(link)));
    for (const places of this.sourcesIn([scope])) if (!inner.has(places)) places.holders.push(busy);
  }

  private sourcesIn(activities: readonly BpelActivity[]): LinkPlaces[] {
    const sources = allActivities(activities).flatMap((node) => (node.kind === "linked" ? node.sources : []));
    return unique(sources.flatMap(({ link }) => this.open.get(link) ?? []));
  }

  /** Waits for the targets and tests the join condition. Returns the place at which the activity starts. */
  private join(node: Linked, from: number, to: number): number {
    const { net } = this;
    const { origin, targets } = node;
    this.joined = new Map(targets.map((link) => [link.name, this.open.get(link)!]));
    const places = [...this.joined.values()];
    const [decided, yes, no] = ["has its links", "may run", "may not run"].map((name) => net.place(origin, name));
    for (const { waiters } of places) waiters.push(net.builder.transitions.length);
    net.move({
      origin,
      silent: true,
      from: [from],
      to: [decided],
      needs: places.map(({ known }) => known),
      awaits: targets,
    });
    net.condition(node.join, origin, decided, yes, no);
    const clears = places.map(({ taken }) => taken);
    const first = net.before(origin);
    net.move({ origin, silent: true, from: [yes], to: [first], clears });
    const named = (words: string): Origin => ({ ...origin, name: `${displayName(origin)} ${words}` });
    if (node.suppressJoinFailure) {
      const skipping = net.place(origin, "is skipped");
      net.move({ origin: named("is skipped"), from: [no], to: [skipping], clears });
      this.bypass([{ ...node, targets: [] }], origin, skipping, to);
    } else net.raise(standardFault("joinFailure"), { origin: named("has a false join condition"), from: [no] });
    return first;
  }
}

/** Per link whose source lies in the activities, the links that must be decided before that source could run. */
function awaitedBy(activities: readonly BpelActivity[]): Map<Link, Set<Link>> {
  const awaited = new Map<Link, Set<Link>>();
  const walk = (node: BpelActivity, before: ReadonlySet<Link>): ReadonlySet<Link> => {
    const start = node.kind === "linked" && node.targets.length > 0 ? new Set([...before, ...node.targets]) : before;
    let after = start;
    for (const inner of innerActivities(node)) {
      const ended = walk(inner, node.kind === "sequence" ? after : start);
      if (ended !== start) after = node.kind === "sequence" ? ended : new Set([...after, ...ended]);
    }
    if (node.kind === "linked") for (const { link } of node.sources) awaited.set(link, new Set(after));
    return after;
  };
  for (const activity of activities) walk(activity, new Set());
  for (const [link, links] of awaited) {
    for (const other of links) for (const further of awaited.get(other) ?? []) links.add(further);
    links.delete(link);
  }
  return awaited;
}
