import { cached, indicesWhere, unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { displayName, type Origin } from "../../core/origin.js";
import { grouped } from "../../core/wording.js";
import type { Step } from "../../net/coloured/builder.js";
import type { Action } from "../action.js";
import type { Expression } from "../expression.js";
import { Translation } from "../translation.js";
import type { BpelNet, BpelStep, Effect, Instance, Plan, Slot } from "./action.js";
import { compensate } from "./compensation.js";
import { frameOf, type Carrier, type Context, type Frame, type Lane, type Region } from "./context.js";
import { faultKey, faultName, isExiting, type FaultKind } from "./faults.js";
import { forEach } from "./for-each.js";
import { addInstance } from "./instance.js";
import { Links } from "./links.js";
import { accept, call, pick, reply, sleep } from "./messages.js";
import { scope, type Isolated, type ScopeEnds } from "./scopes.js";
import {
  constantIn,
  type BpelActivity,
  type BpelOwn,
  type BpelProcess,
  type Catch,
  type Condition,
  type Declaration,
  type Inbound,
  type Scope,
} from "./tree.js";
import { accessesOf, payloadVariables } from "./uses.js";

const MAX_TRANSITIONS = 500_000;

export function translateBpel(process: BpelProcess, plan: Plan, budget: Budget): BpelNet {
  const translation = new BpelTranslation(plan, budget);
  const instances = Array.from({ length: plan.instances }, () => addInstance(translation, process));
  const ends = instances.map(({ end }) => end);
  const { builder } = translation;
  // Forgetting a scope's values never races with their use.
  const racing = indicesWhere(builder.inscriptions, ({ action }) => {
    const { effect, throws } = action as BpelStep;
    return effect?.kind !== "move" || effect.from !== undefined || throws !== undefined;
  });
  return { ...builder.build(process.name, ends, new Set(racing)), instances, entries: translation.entries };
}

/** A transition to add. `sets` are places that hold one token afterwards, and `needs` those that it only looks at. */
export interface Move extends Omit<Step<BpelStep>, "action" | "to">, Omit<BpelStep, "kind"> {
  readonly to?: readonly number[];
  readonly sets?: readonly number[];
  readonly needs?: readonly number[];
  /** Places whose tokens it takes, unless it fails. */
  readonly takes?: readonly number[];
}

/** What is collected while one instance is translated. */
export interface InstanceParts extends Instance {
  readonly exiting: number;
  /** Marked once a start activity has happened, if something waits for that. */
  created?: number;
  readonly slots: Slot[];
  /** The places that may still be marked when it ends. */
  readonly leftovers: number[];
  readonly isolated: Isolated[];
  /** The receives so far, by the messages that they take. */
  readonly waiting: Map<string, { readonly inbound: Inbound; readonly place: number; readonly lane: Lane }[]>;
}

/**
 * BPEL's activities as a coloured net. Control is all in the skeleton: the status of links, which fault is on its way,
 * open requests and installed compensation handlers. So the skeleton alone is the process with its data left open.
 */
export class BpelTranslation extends Translation<BpelOwn, BpelStep> {
  readonly links = new Links(this);
  readonly entries = new Map<Origin, number[]>();
  context!: Context;
  instance!: InstanceParts;
  /** The places before this one have been given to a region, or to none. */
  private assigned = 0;

  constructor(
    readonly plan: Plan,
    readonly budget: Budget,
  ) {
    super();
  }

  override activity(node: BpelActivity, from: number, to: number): void {
    const { origin } = node;
    if (node.kind !== "linked" && node.kind !== "bypass") this.starts(origin, from);
    switch (node.kind) {
      case "scope":
        return scope(this, node, { from, to });
      case "forEach":
        return forEach(this, node, from, to);
      case "flow":
        return this.links.flow(node, from, to);
      case "linked":
        return this.links.linked(node, from, to);
      case "bypass":
        return this.links.bypass(node.skipped, origin, from, to);
      case "accept":
        return accept(this, node.inbound, from, to);
      case "select":
        return pick(this, node, from, to);
      case "reply":
        return reply(this, node, from, to);
      case "call":
        return call(this, node, from, to);
      case "sleep":
        return sleep(this, node.timer, from, to);
      case "compensate":
        return compensate(this, node, from, to);
      case "copy":
        return this.attempt({ origin, from: [from], to: [to], effect: node });
      case "throw":
        return this.raise(node.fault, { origin, from: [from] }, node.variable && this.variableOf(node.variable));
      case "rethrow":
        for (const { fault, place, data } of this.context.handles ?? []) {
          this.raise(fault, { origin, from: [from], needs: [place], silent: node.implicit, rethrows: true }, data);
        }
        return;
      case "exit":
        return this.move({ origin, from: [from], sets: [this.instance.exiting] });
      case "while":
        return this.within({ repeated: true }, () => super.activity(node, from, to));
      case "repeatUntil": {
        const [first, test] = [this.before(node.body.origin), this.before(origin)];
        this.route(origin, [from], [first]);
        this.within({ repeated: true }, () => this.activity(node.body, first, test));
        return this.condition(node.condition, origin, test, to, first);
      }
      default:
        return super.activity(node, from, to);
    }
  }

  /** Takes an XPath condition or a join condition. The branch that a constant rules out is not made. */
  override condition(condition: Expression, origin: Origin, from: number, yes: number, no: number): void {
    if (condition.kind === "literal") return void this.route(origin, [from], [condition.value ? yes : no]);
    if (condition.kind === "variable") return this.links.status(condition.name, origin, from, yes, no);
    if (condition.kind !== "foreign") return super.condition(condition, origin, from, yes, no);
    const { xpath } = condition as Condition;
    const constant = constantIn(xpath);
    const text = xpath.opaque ? displayName(origin) : xpath.text;
    for (const outcome of constant === undefined ? [true, false] : [Boolean(constant)]) {
      const step: Move = {
        origin: { ...origin, name: `${text} is ${outcome}` },
        from: [from],
        to: [outcome ? yes : no],
        choice: from,
        effect: { kind: "test", condition: xpath, outcome, isConstant: constant !== undefined },
      };
      if (outcome && constant === undefined) this.attempt(step, origin);
      else this.move(step);
    }
  }

  override step(step: Step<Action | BpelStep>): number {
    this.budget.check();
    if (this.builder.transitions.length < MAX_TRANSITIONS) return super.step(step);
    const { id, line, column } = step.origin;
    const message = `The process needs a net of over ${grouped(MAX_TRANSITIONS)} transitions.`;
    throw new InputError(message, { line, column, element: id });
  }

  move(move: Move): void {
    const {
      origin,
      silent,
      from,
      to = [],
      unless,
      clears = [],
      sets = [],
      needs = [],
      takes = [],
      reads = [],
      writes = [],
      ...step
    } = move;
    const { effect, fails } = step;
    const used = effect && accessesOf(effect);
    const sent = effect?.kind === "answer" ? payloadVariables(effect.call.payload) : [];
    const declared = used && [...used.reads, ...used.writes, ...sent];
    const variables = declared && new Map(declared.map((use) => [use, this.variableOf(use)]));
    const netVariables = (uses: readonly Declaration[] = []): number[] => uses.map((use) => variables!.get(use)!);
    this.step({
      origin,
      silent,
      action: { kind: "bpel", ...step, variables, exits: sets.includes(this.instance.exiting) },
      from: [...from, ...needs, ...takes],
      to: [...to, ...needs, ...sets, ...(fails ? takes : [])],
      unless,
      clears: [...clears, ...sets],
      reads: unique([...reads, ...netVariables(used?.reads)]),
      writes: unique([...writes, ...netVariables(fails ? [] : used?.writes)]),
    });
  }

  /** Adds a step, and beside it one for each fault that its effect may raise instead. */
  attempt(move: Move & { effect?: Effect }, origin = move.origin): void {
    const faults = this.plan.faults(move.effect!, () => this.enclosingCatches());
    this.move({ ...move, choice: move.choice ?? (faults.length > 0 ? move.from[0] : undefined) });
    for (const fault of new Map(faults.map((kind) => [faultKey(kind), kind])).values()) {
      const { place, data } = this.carrier(fault);
      this.move({
        ...move,
        origin: { ...origin, name: `${displayName(origin)} fails with ${faultName(fault)}` },
        silent: false,
        choice: move.choice ?? move.from[0],
        fails: fault,
        ...this.breakingOff([], [place]),
        writes: [data, ...(move.writes ?? [])],
      });
    }
  }

  /** Adds a step that raises a fault with the value of a variable, or with none. */
  raise(fault: FaultKind, move: Move, value?: number): void {
    const { place, data } = this.carrier(fault);
    this.move({
      effect: { kind: "move", from: value },
      reads: value === undefined ? [] : [value],
      ...move,
      throws: fault,
      ...this.breakingOff(move.to ?? [], [place, ...(move.sets ?? [])]),
      writes: [data, ...(move.writes ?? [])],
    });
  }

  /** Adds to the outputs of a step those by which the current branch of a flow breaks off. */
  breakingOff(to: readonly number[], sets: readonly number[]): Pick<Move, "to" | "sets"> {
    const { branch } = this.context;
    return branch ? { to: [...to, branch.end], sets: [...sets, branch.broken()] } : { to, sets };
  }

  /** Where a fault goes that is raised here. */
  carrier(fault: FaultKind): Carrier {
    const { region, frame } = this.context;
    return cached(region.raised, faultKey(fault), () => {
      const origin = { ...frame.origin, name: `${faultName(fault)} in ${displayName(frame.origin)}` };
      const data = this.hidden(origin, "fault data");
      if (region.exitOnStandardFault && isExiting(fault)) return { fault, place: this.instance.exiting, data };
      return { fault, place: this.builder.place(origin), data };
    });
  }

  /** Translates something in a changed context. The places that it makes belong to that context's region. */
  within(change: Partial<Context>, translate: () => void): void {
    const { context } = this;
    this.assignPlaces();
    this.context = { ...context, ...(change.region && { branch: undefined }), ...change };
    translate();
    this.assignPlaces();
    this.context = context;
  }

  /** Translates one of several branches that run side by side. */
  beside(construct: object, branch: number, translate: () => void): void {
    this.within({ lane: [...this.context.lane, [construct, branch]] }, translate);
  }

  /** A place whose token goes when the region is stopped. */
  place(origin: Origin, name: string): number {
    return this.builder.place({ ...origin, name: `${displayName(origin)} ${name}` });
  }

  /** A place that keeps its token then. */
  lasting(origin: Origin, name: string): number {
    this.assignPlaces();
    this.assigned++;
    return this.place(origin, name);
  }

  /** A variable that the source does not declare. An `unordered` one is shared with the environment alone. */
  hidden(origin: Origin, name: string, unordered?: boolean): number {
    return this.builder.variable(`(${name} of ${origin.id}, ${this.builder.variables.length})`, origin, unordered);
  }

  frame(origin: Origin, declarations: readonly Declaration[], more?: Partial<Frame>): Frame {
    const variables = new Map(declarations.map((each) => [each, this.builder.variable(each.name, each.origin)]));
    return { origin, parent: this.context?.frame, variables, compensable: [], slots: new Map(), ...more };
  }

  scope(node: Scope, ends: ScopeEnds): void {
    scope(this, node, ends);
  }

  scopeFrame(node: Scope): Frame {
    return this.frame(node.origin, node.declarations, { scope: node });
  }

  variableOf(declaration: Declaration): number {
    return frameOf(declaration, this.context.frame).variables.get(declaration)!;
  }

  region(exitOnStandardFault: boolean): Region {
    return { places: [], scopes: [], raised: new Map(), exitOnStandardFault };
  }

  starts(origin: Origin, place: number): void {
    cached(this.entries, origin, () => []).push(place);
  }

  private assignPlaces(): void {
    for (; this.assigned < this.builder.places.length; this.assigned++) this.context?.region.places.push(this.assigned);
  }

  private enclosingCatches(): Catch[] {
    const catches: Catch[] = [];
    for (let frame: Frame | undefined = this.context.frame; frame; frame = frame.parent) {
      catches.push(...(frame.scope?.catches ?? []));
    }
    return catches;
  }
}
