import { displayName } from "../../core/origin.js";
import type { Completion } from "./action.js";
import { standardFault, type StandardFault } from "./faults.js";
import { enclose, scope, stop } from "./scopes.js";
import type { BpelTranslation, Move } from "./translation.js";
import { constantNumberIn, isCount, type ForEach } from "./tree.js";

/** How many times the scope runs, if the bounds are constants. */
export function constantRounds({ first, last }: ForEach): number | undefined {
  const rounds = (constantNumberIn(last) ?? NaN) - (constantNumberIn(first) ?? NaN) + 1;
  return Number.isInteger(rounds) ? Math.max(0, rounds) : undefined;
}

/** The fault that constant bounds raise whatever the data is. */
export function certainFault(loop: ForEach): StandardFault | undefined {
  const [first, last, branches] = [loop.first, loop.last, loop.branches].map(
    (xpath) => xpath && constantNumberIn(xpath),
  );
  if ([first, last, branches].some((value) => value !== undefined && !isCount(value))) return "invalidExpressionValue";
  return (branches ?? 0) > (constantRounds(loop) ?? Infinity) ? "invalidBranchCondition" : undefined;
}

export function forEach(net: BpelTranslation, loop: ForEach, from: number, to: number): void {
  const { origin } = loop;
  const fault = net.plan.concrete ? undefined : certainFault(loop);
  if (fault) return net.raise(standardFault(fault), { origin, from: [from] });
  const tally = net.hidden(origin, "counts");
  const rounds = constantRounds(loop);
  const first = net.place(origin, "has its bounds");
  const effect = { kind: "bounds", loop, tally } as const;
  net.attempt({ origin, silent: true, from: [from], to: [first], effect, writes: [tally] });

  const decision = (place: number, outcome: boolean, counter?: number): Move => ({
    origin: { ...origin, name: `${displayName(origin)} has ${outcome ? "a" : "no"} further round` },
    from: [place],
    choice: place,
    effect: { kind: "more", tally, outcome, counter },
    reads: [tally],
    writes: counter === undefined ? [] : [tally, counter],
  });

  /** Adds a copy of the scope, which each of the `heads` may start while it marks `also`. */
  const round = (heads: number[], also: number[], next: number, met: number): void => {
    const frame = net.scopeFrame(loop.scope);
    const entry = net.before(loop.scope.origin);
    for (const head of heads)
      net.move({ ...decision(head, true, frame.variables.get(loop.counter)), to: [entry, ...also] });
    net.starts(loop.scope.origin, entry);
    if (!loop.branches) return scope(net, loop.scope, { from: entry, to: next, frame });
    const completed = net.place(origin, "has done a round");
    const handled = loop.successfulOnly ? net.place(origin, "has failed a round") : completed;
    scope(net, loop.scope, { from: entry, to: completed, handled, frame });
    for (const place of new Set([completed, handled])) {
      const counts = place === completed;
      const count = (outcome: Completion, words: string): Move => ({
        origin: { ...origin, name: `${displayName(origin)} ${words} its completion condition` },
        from: [place],
        choice: place,
        effect: { kind: "count", tally, counts, outcome },
        reads: [tally],
        writes: [tally],
      });
      net.move({ ...count("open", "has yet to meet"), to: [next] });
      if (counts) net.move({ ...count("met", "meets"), sets: [met] });
      else net.raise(standardFault("completionConditionFailure"), count("hopeless", "cannot meet"));
    }
  };

  if (rounds === 0) return net.move({ ...decision(first, false), to: [to] });
  if (rounds === undefined || loop.branches) net.move({ ...decision(first, false), to: [to] });
  if (!loop.parallel) {
    const head = net.before(origin);
    net.move({ ...decision(head, false), to: [to] });
    return net.within({ repeated: true }, () => round(rounds === 1 ? [first] : [first, head], [], head, to));
  }

  const outer = net.context.region;
  const region = { ...net.region(outer.exitOnStandardFault), raised: outer.raised };
  const copies = Math.min(net.plan.copies(loop), rounds ?? Infinity);
  let met = -1;
  net.within({ region, repeated: true }, () => {
    if (loop.branches) met = net.place(origin, "has met its completion condition");
    const started = net.place(origin, "has started all rounds");
    const active: number[] = [];
    let head = first;
    for (let copy = 0; copy < copies; copy++) {
      const [next, busy, ended] = ["has started a round", "runs a round", "has ended a round"].map((name) =>
        net.place(origin, name),
      );
      net.beside(active, copy, () => round([head], [next, busy], ended, met));
      net.route(origin, [ended, busy], []);
      active.push(busy);
      head = next;
      if (rounds === undefined || copy === copies - 1) net.move({ ...decision(head, false), to: [started] });
    }
    if (net.plan.concrete) net.move({ ...decision(head, true), lacks: loop });
    net.move({ origin, silent: true, from: [started], to: [to], unless: active });
  });
  // A fault that is raised here stays for the scope around.
  const carriers = new Set([...outer.raised.values()].map(({ place }) => place));
  const own = { ...region, places: region.places.filter((place) => !carriers.has(place)) };
  if (loop.branches)
    net.move({
      origin,
      silent: true,
      from: [stop(net, own, origin, [met], false)],
      to: [to],
      unless: [...carriers, net.instance.exiting],
    });
  enclose(outer, region);
}
