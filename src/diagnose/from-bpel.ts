import { cached, unique } from "../core/arrays.js";
import { displayName, type Origin } from "../core/origin.js";
import type { BpelModel } from "../formats/bpel/model.js";
import type { Inscription, Variable } from "../net/coloured/coloured-net.js";
import { E, type Action } from "../process/action.js";
import type { BpelStep, Effect } from "../process/bpel/action.js";
import {
  allActivities,
  type BpelProcess,
  type Channel,
  type Declaration,
  type Payload,
  type Selection,
} from "../process/bpel/tree.js";
import { copyAccesses, payloadVariables, targetOf } from "../process/bpel/uses.js";
import type { Expression } from "../process/expression.js";
import { START, Subject } from "./subject.js";

const ROUTE: Inscription<Action> = { action: { kind: "route" }, reads: [], writes: [] };

/**
 * A BPEL process for diagnosis: invokes are the services, receives the inputs, conditions the decisions, and a thrown
 * fault is a failed guard. A message is one value, and an `assign` a trusted function of what it reads.
 */
export function subjectOfBpel({ bpel, control }: BpelModel): Subject {
  const names = new OperationNames(bpel);
  const variables: Variable[] = [control.variables[E]];
  const numbers = new Map<number, number>();
  const taken = new Map<string, number>();
  const numberOf = (own: number): number =>
    cached(numbers, own, () => {
      const { name, origin } = control.variables[own];
      const count = (taken.get(name) ?? 0) + 1;
      taken.set(name, count);
      return variables.push({ name: count === 1 ? name : `${name} (${count})`, origin }) - 1;
    });

  const convert = (step: BpelStep, origin: Origin): Inscription<Action> => {
    const { effect } = step;
    const used = (declarations: readonly Declaration[]): number[] =>
      unique(
        declarations.filter(({ kind }) => kind === "variable").map((each) => numberOf(step.variables!.get(each)!)),
      );
    const refer = (numbered: readonly number[]): Extract<Expression, { kind: "variable" }>[] =>
      numbered.map((variable) => ({ kind: "variable", name: variables[variable].name }));
    if (step.throws && !step.rethrows) {
      names.reserve(displayName(origin));
      return {
        action: { kind: "guard", condition: { kind: "literal", value: false }, outcome: true },
        reads: [],
        writes: [E],
      };
    }
    switch (effect?.kind) {
      case "take": {
        const writes = used(payloadVariables(effect.inbound.payload));
        const { partnerLink } = effect.inbound;
        return {
          action: { kind: "receive", message: names.of(effect.inbound), partner: partnerLink, targets: refer(writes) },
          reads: [],
          writes,
        };
      }
      case "call":
      case "answer": {
        const { call } = effect;
        if (effect.kind === "call" && call.answer) return ROUTE;
        const [reads, writes] = [call.payload, call.answer].map((payload?: Payload) =>
          payload ? used(payloadVariables(payload)) : [],
        );
        return {
          action: { kind: "invoke", service: names.of(call), args: refer(reads), targets: refer(writes) },
          reads,
          writes,
        };
      }
      case "test": {
        if (effect.isConstant) return ROUTE;
        const reads = used([...effect.condition.variables.values()]);
        const name = names.ofCondition(effect.condition.text || origin.id, bpel.origins.get(origin.id) ?? origin);
        return {
          action: { kind: "branch", condition: { kind: "call", name, args: refer(reads) }, outcome: effect.outcome },
          reads,
          writes: [],
        };
      }
      case "copy": {
        const results = [...resultsOf(effect)].filter(([{ kind }]) => kind === "variable");
        if (results.length === 0) return ROUTE;
        const items = results.map(([{ name }, { from, isSame }]): Expression => {
          const args = refer(used(from));
          return isSame ? args[0] : { kind: "foreign", text: `${name} by ${origin.id}`, args };
        });
        const writes = used(results.map(([target]) => target));
        const value: Expression = items.length === 1 ? items[0] : { kind: "tuple", items };
        return {
          action: { kind: "assign", targets: refer(writes), value },
          reads: used(results.flatMap(([, { from }]) => from)),
          writes,
        };
      }
      default:
        return ROUTE;
    }
  };

  // A partner's fault is an event that failed, and what a log cannot show is left out.
  const { skeleton } = control;
  const kept = [...skeleton.transitions.keys()].filter((transition) => {
    const { fails, mishap } = control.inscriptions[transition].action as BpelStep;
    return !fails && mishap?.kind !== "conflicting-receive" && mishap?.kind !== "conflicting-request";
  });
  const positions = new Map(kept.map((transition, position) => [transition, position]));
  const inscriptions = kept.map((transition) => {
    const { action } = control.inscriptions[transition];
    return action.kind === "bpel" ? convert(action, skeleton.transitions[transition].origin) : ROUTE;
  });
  const transitions = kept.map((transition, position) => {
    const { id, origin } = skeleton.transitions[transition];
    const { kind } = inscriptions[position].action;
    return { id, origin: kind === "invoke" ? bpel.origins.get(origin.id)! : origin, silent: kind === "route" };
  });
  const arcs = skeleton.arcs.flatMap((arc) =>
    positions.has(arc.transition) ? { ...arc, transition: positions.get(arc.transition)! } : [],
  );
  return new Subject(
    { skeleton: { ...skeleton, transitions, arcs }, variables, inscriptions },
    { aliases: names.aliases() },
  );
}

/** Per variable that an `assign` changes, the variables from which its value comes, and whether it is simply one's value. */
function resultsOf({
  copies,
}: Extract<Effect, { kind: "copy" }>): Map<Declaration, { from: Declaration[]; isSame: boolean }> {
  const results = new Map<Declaration, { from: Declaration[]; isSame: boolean }>();
  for (const copy of copies) {
    const { reads, writes } = copyAccesses(copy);
    const from = unique(reads.flatMap((variable) => results.get(variable)?.from ?? variable));
    const isSame =
      isWhole(copy.from) && isWhole(copy.to) && reads.length === 1 && (results.get(reads[0])?.isSame ?? true);
    for (const variable of writes) results.set(variable, { from, isSame });
  }
  return results;
}

/** Whether it selects all that a variable holds, as the only part of a message does. */
function isWhole(selection: Selection): boolean {
  const variable = targetOf(selection);
  if (variable?.kind !== "variable") return false;
  const isOnePart = !variable.type.message || variable.type.parts?.length === 1;
  if (selection.kind === "expression") return selection.xpath.syntax?.kind === "variable" && isOnePart;
  return selection.kind === "variable" && !selection.query && !selection.property && (isOnePart || !selection.part);
}

/** What results call each service, input and decision, and the other names by which a log may know them. */
class OperationNames {
  private readonly channels = new Map<string, Channel[]>();
  private readonly conditions = new Map<string, string>();
  /** Per name that a log may use, the operations that it could mean. */
  private readonly meanings = new Map<string, Set<string>>();

  constructor(private readonly process: BpelProcess) {
    const all = allActivities([process.scope]).flatMap((node): Channel[] => {
      if (node.kind === "select") return node.branches.flatMap(({ trigger }) => ("payload" in trigger ? trigger : []));
      if (node.kind === "scope") return node.events.flatMap((handler) => ("inbound" in handler ? handler.inbound : []));
      return node.kind === "accept" ? [node.inbound] : node.kind === "call" ? [node] : [];
    });
    for (const channel of all) cached(this.channels, keyOf(channel), () => []).push(channel);
  }

  /** An operation that one named activity uses bears that name. Else it bears its own, with its partner link if need be. */
  of(channel: Channel): string {
    const { operation, partnerLink, origin } = channel;
    const full = `${partnerLink.name}.${operation}`;
    const rivals = [...this.channels.values()].filter(([other]) => other.operation === operation);
    const isAlone = this.channels.get(keyOf(channel))!.length === 1 && origin.id === origin.name;
    const isEchoed = rivals.filter(([other]) => other.partnerLink.name === partnerLink.name).length > 1;
    const name = isAlone
      ? origin.id
      : rivals.length === 1
        ? operation
        : isEchoed && !("kind" in channel)
          ? `receive ${full}`
          : full;
    const starts = "createsInstance" in channel && channel.createsInstance ? [START] : [];
    return this.reserve(name, origin.id, displayName(origin), operation, full, partnerLink.name, ...starts);
  }

  /** Equal conditions are one decision. It bears the name of the first activity or link that has it, or else its text. */
  ofCondition(text: string, owner: Origin): string {
    return this.reserve(
      cached(this.conditions, text, () => (owner.id === owner.name ? owner.id : text)),
      text,
      owner.id,
    );
  }

  reserve(name: string, ...others: string[]): string {
    for (const alias of [name, ...others]) cached(this.meanings, alias, () => new Set()).add(name);
    return name;
  }

  /** Other activities, such as replies and assigns, may be logged and are passed over. */
  aliases(): Map<string, string | null> {
    const aliases = new Map<string, string | null>();
    for (const origin of this.process.origins.values()) aliases.set(origin.id, null).set(displayName(origin), null);
    for (const [alias, names] of this.meanings) {
      if (names.size === 1) aliases.set(alias, [...names][0]);
      else aliases.delete(alias);
    }
    return aliases;
  }
}

function keyOf(channel: Channel): string {
  return `${"kind" in channel} ${channel.partnerLink.name} ${channel.operation}`;
}
