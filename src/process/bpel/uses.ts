import type { Effect } from "./action.js";
import type { Copy, Declaration, Payload, Selection, XPath } from "./tree.js";

export interface Accesses {
  readonly reads: readonly Declaration[];
  readonly writes: readonly Declaration[];
}

/** The declarations whose values an effect reads and writes. Changing a part of a value does both. */
export function accessesOf(effect: Effect): Accesses {
  switch (effect.kind) {
    case "copy": {
      const all = effect.copies.map(copyAccesses);
      const writes = all.flatMap((copy) => copy.writes);
      const checked = effect.validates.filter((variable) => !writes.includes(variable));
      return { reads: [...all.flatMap((copy) => copy.reads), ...checked], writes };
    }
    case "test":
      return { reads: usedBy(effect.condition), writes: [] };
    case "arm":
      return { reads: usedBy(effect.timer.value), writes: [] };
    case "bounds":
      return { reads: [effect.loop.first, effect.loop.last, effect.loop.branches].flatMap(usedBy), writes: [] };
    case "take":
      return payloadAccesses(effect.inbound.payload, "writes");
    case "answer":
      return payloadAccesses(effect.call.answer!, "writes");
    case "reply":
      return payloadAccesses(effect.reply.payload, "reads");
    case "call":
      return payloadAccesses(effect.call.payload, "reads");
    default:
      return { reads: [], writes: [] };
  }
}

export function payloadVariables({ variable, parts }: Payload): Declaration[] {
  return variable ? [variable] : parts.map((part) => part.variable);
}

function payloadAccesses(payload: Payload, access: keyof Accesses): Accesses {
  const { correlations } = payload;
  const sets = {
    reads: correlations.map(({ set }) => set),
    writes: correlations.filter(({ initiate }) => initiate !== "no").map(({ set }) => set),
  };
  return { ...sets, [access]: [...payloadVariables(payload), ...sets[access]] };
}

export function copyAccesses({ from, to, ignoreMissing }: Copy): Accesses {
  const target = targetOf(to);
  const kept = ignoreMissing || !replacesAll(to);
  return {
    reads: [...selected(from), ...selected(to).filter((variable) => kept || variable !== target)],
    writes: target ? [target] : selected(to),
  };
}

/** The variable that a to-spec changes; undefined if an expression does not begin with one. */
export function targetOf(to: Selection): Declaration | undefined {
  if (to.kind !== "expression") return "variable" in to ? to.variable : undefined;
  return to.xpath.variables.get(/^\$([^\s./[]+)/.exec(to.xpath.text)?.[1] ?? "");
}

function replacesAll(to: Selection): boolean {
  const parts = targetOf(to)?.type.parts;
  if (to.kind === "expression") return to.xpath.syntax?.kind === "variable" && (parts?.length ?? 1) === 1;
  if (to.kind !== "variable") return true;
  return !to.query && !to.property && (to.part === undefined || (parts?.length === 1 && parts[0].name === to.part));
}

function selected(selection: Selection): Declaration[] {
  if (selection.kind === "expression") return usedBy(selection.xpath);
  if (selection.kind === "variable") return [selection.variable, ...usedBy(selection.query)];
  return selection.kind === "partnerLink" ? [selection.variable] : [];
}

function usedBy(xpath: XPath | undefined): Declaration[] {
  return [...(xpath?.variables.values() ?? [])];
}
