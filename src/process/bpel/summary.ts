import { cached, sumOf } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Expression } from "../expression.js";
import { faultKey, handlerOf, isExiting, type FaultKind } from "./faults.js";
import { certainFault } from "./for-each.js";
import { allActivities, constantIn, innerActivities } from "./tree.js";
import type { BpelActivity, BpelProcess, Catch, Condition, Inbound, Linked, Scope } from "./tree.js";

/** By their keys. */
export type Faults = ReadonlyMap<string, FaultKind>;

/** All that can be seen of a part of a process from outside, and perhaps more. */
export interface Summary {
  readonly faults: Faults;
  /** What compensating its outermost scopes may raise, by the name of the scope if a `compensateScope` has it. */
  readonly undoing: ReadonlyMap<string | undefined, Faults>;
  /** The ends of links in it whose flow lies outside. */
  readonly looseEnds: number;
  /** Some link in it may be false; and some join in it raises `joinFailure` if one is. */
  readonly hasFalseLink: boolean;
  readonly hasStrictJoin: boolean;
}

/** Inside a handler, what `rethrow` and `compensate` may raise. */
interface Handling {
  readonly caught?: Faults;
  readonly undoing?: Faults;
}

const NO_FAULTS: Faults = new Map();
const SILENT: Summary = {
  faults: NO_FAULTS,
  undoing: new Map(),
  looseEnds: 0,
  hasFalseLink: false,
  hasStrictJoin: false,
};

/** Finds the parts of a process that keep to themselves. The methods give undefined for any other. */
export class Summaries {
  private readonly targeted = new Set<string | undefined>();
  /** The one-way receives that can never wait beside another for the same message. */
  private readonly lonely: ReadonlySet<Inbound>;

  constructor(
    process: BpelProcess,
    private readonly hasAcyclicLinks: boolean,
    private readonly budget: Budget,
  ) {
    const all = allActivities([process.scope]);
    for (const node of all) if (node.kind === "compensate") this.targeted.add(node.target);
    this.lonely = lonelyInbounds(all);
  }

  ofWhole(node: BpelActivity): Summary | undefined {
    // A bypass decides the links of other branches.
    const first = node.kind === "sequence" ? node.body[0] : node;
    return first?.kind === "bypass" ? undefined : closed(this.of(node, {}));
  }

  private of(node: BpelActivity, handling: Handling): Summary | undefined {
    const inner = (): Summary | undefined => this.ofAll(innerActivities(node), handling);
    switch (node.kind) {
      case "skip":
      case "copy":
      case "sleep":
      case "bypass":
        return SILENT;
      case "accept":
        return this.lonely.has(node.inbound) ? SILENT : undefined;
      case "call":
        return raising(node.answer ? node.faults.map(({ kind }) => kind) : []);
      case "throw":
        return raising([node.fault]);
      case "rethrow":
        return handling.caught && { ...SILENT, faults: handling.caught };
      case "compensate":
        return handling.undoing && { ...SILENT, faults: handling.undoing };
      case "sequence":
        return inner();
      case "if":
        return skippable(inner());
      case "select":
        return node.branches.every(({ trigger }) => "value" in trigger || this.lonely.has(trigger))
          ? skippable(inner())
          : undefined;
      case "while":
      case "repeatUntil":
        return isEndless(node) ? undefined : inner();
      case "forEach":
        return certainFault(node) || node.successfulOnly ? undefined : inner();
      case "linked":
        return this.hasAcyclicLinks ? linked(node, inner()) : undefined;
      case "flow":
        return flow(node.links.length, inner());
      case "scope":
        return node.isolated ? undefined : this.scope(node, handling);
      default:
        return undefined;
    }
  }

  private ofAll(nodes: readonly BpelActivity[], handling: Handling): Summary | undefined {
    this.budget.check();
    const parts: Summary[] = [];
    for (const node of nodes) {
      const part = this.of(node, handling);
      if (!part) return undefined;
      parts.push(part);
    }
    return united(parts);
  }

  private scope(node: Scope, around: Handling): Summary | undefined {
    if (node.events.some((handler) => "inbound" in handler && !this.lonely.has(handler.inbound))) return undefined;
    const body = closed(this.ofAll([node.body, ...node.events.map(({ scope }) => scope)], around));
    if (!body) return undefined;
    const undoing = unitedFaults([...body.undoing.values()]);
    const raisedBy = (handler: BpelActivity | undefined, caught?: Faults): Faults | undefined =>
      handler ? closed(this.of(handler, { caught, undoing }))?.faults : undoing;
    const caught = new Map<Catch | undefined, Map<string, FaultKind>>();
    for (const [key, fault] of body.faults)
      cached(caught, handlerOf(fault, node.catches), () => new Map()).set(key, fault);
    const escaping = caught.has(undefined) ? [caught.get(undefined)!, undoing] : [];
    for (const handler of node.catches) {
      const raised = raisedBy(handler.body, caught.get(handler) ?? NO_FAULTS);
      if (!raised) return undefined;
      if (caught.has(handler)) escaping.push(raised);
    }
    const own = raisedBy(node.compensation);
    if (!own || !raisedBy(node.termination, around.caught)) return undefined;
    const name = this.targeted.has(node.name) ? node.name : undefined;
    return { ...SILENT, faults: unitedFaults(escaping), undoing: new Map(own.size > 0 ? [[name, own]] : []) };
  }
}

/** A loop whose condition is a constant that never lets it end. */
export function isEndless(node: BpelActivity): boolean {
  if (node.kind !== "while" && node.kind !== "repeatUntil") return false;
  const constant = constantIn((node.condition as Condition).xpath);
  return constant !== undefined && Boolean(constant) === (node.kind === "while");
}

export function united(parts: readonly Summary[]): Summary {
  const telling = parts.filter((part) => part !== SILENT);
  if (telling.length <= 1) return telling[0] ?? SILENT;
  const undoing = new Map<string | undefined, Faults[]>();
  for (const part of telling) for (const [name, faults] of part.undoing) cached(undoing, name, () => []).push(faults);
  return {
    faults: unitedFaults(telling.map(({ faults }) => faults)),
    undoing: new Map([...undoing].map(([name, all]) => [name, unitedFaults(all)])),
    looseEnds: sumOf(telling, ({ looseEnds }) => looseEnds),
    hasFalseLink: telling.some(({ hasFalseLink }) => hasFalseLink),
    hasStrictJoin: telling.some(({ hasStrictJoin }) => hasStrictJoin),
  };
}

function unitedFaults(all: readonly Faults[]): Faults {
  return new Map(all.flatMap((faults) => [...faults]));
}

/** A standard fault may end the whole instance. */
function raising(faults: readonly FaultKind[]): Summary | undefined {
  if (faults.some(isExiting)) return undefined;
  return faults.length === 0 ? SILENT : { ...SILENT, faults: new Map(faults.map((kind) => [faultKey(kind), kind])) };
}

function closed(summary: Summary | undefined): Summary | undefined {
  return summary?.looseEnds === 0 ? summary : undefined;
}

/** The links out of a branch that is not taken are false. */
function skippable(summary: Summary | undefined): Summary | undefined {
  return summary?.looseEnds ? { ...summary, hasFalseLink: true } : summary;
}

function linked({ sources, targets, join, suppressJoinFailure }: Linked, body?: Summary): Summary | undefined {
  if (!body) return undefined;
  const own = {
    ...SILENT,
    looseEnds: sources.length + targets.length,
    hasFalseLink: sources.some(({ condition }) => condition) || whenAllAreTrue(join) !== true,
    hasStrictJoin: targets.length > 0 && !suppressJoinFailure,
  };
  return united([body, own]);
}

/** Whether a join can fail is left to the search. */
function flow(links: number, branches: Summary | undefined): Summary | undefined {
  if (!branches || (branches.hasFalseLink && branches.hasStrictJoin)) return undefined;
  const looseEnds = branches.looseEnds - 2 * links;
  return looseEnds > 0 ? { ...branches, looseEnds } : { ...SILENT, faults: branches.faults, undoing: branches.undoing };
}

function whenAllAreTrue(join: Expression): boolean | undefined {
  if (join.kind === "variable" || join.kind === "literal") return join.kind === "variable" || Boolean(join.value);
  const operands = join.kind === "binary" ? [join.left, join.right] : join.kind === "unary" ? [join.operand] : [];
  const values = operands.map(whenAllAreTrue);
  if (!("operator" in join) || values.includes(undefined)) return undefined;
  return join.operator === "not"
    ? !values[0]
    : join.operator === "and"
      ? values[0] && values[1]
      : values[0] || values[1];
}

function lonelyInbounds(all: readonly BpelActivity[]): Set<Inbound> {
  const byOperation = new Map<string, Inbound[]>();
  for (const inbound of all.flatMap(inboundsOf)) cached(byOperation, inbound.operation, () => []).push(inbound);
  const lonely = new Set([...byOperation.values()].flatMap((alike) => (alike.length === 1 ? alike : [])));
  for (const inbound of lonely) if (inbound.exchange || inbound.createsInstance) lonely.delete(inbound);
  const copied = new Set(all.flatMap(copiedPartsOf));
  for (const node of copied) {
    for (const inbound of inboundsOf(node)) lonely.delete(inbound);
    for (const inner of innerActivities(node)) copied.add(inner);
  }
  return lonely;
}

function inboundsOf(node: BpelActivity): Inbound[] {
  if (node.kind === "accept") return [node.inbound];
  if (node.kind === "select") return node.branches.flatMap(({ trigger }) => ("value" in trigger ? [] : trigger));
  return node.kind === "scope" ? node.events.flatMap((handler) => ("inbound" in handler ? handler.inbound : [])) : [];
}

/** Those of which several copies can run at one time. */
function copiedPartsOf(node: BpelActivity): BpelActivity[] {
  if (node.kind === "forEach") return node.parallel ? [node.scope] : [];
  if (node.kind !== "scope") return [];
  return [...node.events.map(({ scope }) => scope), ...(node.compensation ? [node.compensation] : [])];
}
