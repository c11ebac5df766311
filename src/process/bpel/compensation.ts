import { displayName, type Origin } from "../../core/origin.js";
import { areConcurrent, valuesOf, type Compensable, type Context, type Frame } from "./context.js";
import type { BpelTranslation, Move } from "./translation.js";
import type { BpelOwn, Scope } from "./tree.js";

type Compensate = Extract<BpelOwn, { kind: "compensate" }>;

export function defaultCompensation(origin: Origin): Compensate {
  return { kind: "compensate", origin: { ...origin }, implicit: true };
}

/** What the step that completes a scope must do so that the scope can be compensated later. */
export function install(net: BpelTranslation, scope: Scope, frame: Frame, outer: Context): Partial<Move> {
  const { origin } = scope;
  const parent = outer.frame;
  const isInHandler = outer.compensates === parent || parent.scope === undefined;
  if (isInHandler || (!scope.compensation && frame.compensable.length === 0)) return {};
  const done = outer.repeated ? undefined : net.lasting(origin, "can be compensated");
  if (done !== undefined) net.instance.leftovers.push(done);
  const isKnown = outer.repeated && parent.compensable.some((other) => other.scope === scope);
  if (!isKnown) parent.compensable.push({ scope, done, lane: outer.lane, inner: [...frame.compensable] });
  const list = (parent.list ??= net.hidden(parent.origin, "completed scopes"));
  const saved = valuesOf(frame);
  return {
    effect: { kind: "install", list, scope: origin.id, saved },
    reads: [list, ...saved],
    writes: [list],
    sets: done === undefined ? [] : [done],
  };
}

/** Runs the compensation handlers of completed scopes, the latest first. Each call has its own copy of them. */
export function compensate(net: BpelTranslation, node: Compensate, from: number, to: number): void {
  const { origin, target } = node;
  const owner = net.context.compensates;
  const scopes = owner?.compensable.filter(({ scope }) => target === undefined || scope.name === target) ?? [];
  const head = scopes.length === 0 ? to : net.before(origin);
  net.move({ origin, silent: node.implicit, from: [from], to: [head] });
  if (scopes.length === 0) return;
  const list = owner!.list!;
  const among = scopes.map(({ scope }) => scope.origin.id);
  const doneOf = (some: readonly Compensable[]): number[] => some.flatMap(({ done }) => done ?? []);
  const effect = { kind: "restore", list, among, saved: [] } as const;
  net.move({ origin, silent: true, from: [head], to: [to], unless: doneOf(scopes), effect, reads: [list] });
  scopes.forEach(({ scope, done, lane, inner }, index) => {
    const compensable = inner.map((each) => (done === undefined ? { ...each, done } : each));
    const frame = net.frame(scope.origin, scope.declarations, { parent: owner, compensable });
    if (inner.length > 0) frame.list = net.hidden(scope.origin, "completed scopes");
    const handler = scope.compensation ?? defaultCompensation(scope.origin);
    const first = net.before(handler.origin);
    const later = scopes.slice(index + 1).filter((other) => !areConcurrent(lane, other.lane));
    const saved = valuesOf(frame);
    net.move({
      origin: { ...scope.origin, name: `${displayName(scope.origin)} is compensated` },
      from: done === undefined ? [head] : [head, done],
      to: [first],
      unless: done === undefined ? [] : doneOf(later),
      effect: { ...effect, scope: scope.origin.id, saved },
      reads: [list],
      writes: [list, ...saved],
    });
    net.within({ frame, compensates: frame, handles: undefined, repeated: true }, () =>
      net.activity(handler, first, head),
    );
  });
}
