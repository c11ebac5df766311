import { BPEL_2, localName, qname } from "./qname.js";
import type { Catch } from "./tree.js";

/** The standard faults that values cause. */
export const DATA_FAULTS = [
  "selectionFailure",
  "ambiguousReceive",
  "completionConditionFailure",
  "correlationViolation",
  "invalidBranchCondition",
  "invalidExpressionValue",
  "invalidVariables",
  "mismatchedAssignmentFailure",
  "scopeInitializationFailure",
  "subLanguageExecutionFault",
  "uninitializedPartnerRole",
  "uninitializedVariable",
  "unsupportedReference",
  "xsltInvalidSource",
  "xsltStylesheetNotFound",
] as const;
const CONTROL_FAULTS = [
  "conflictingReceive",
  "conflictingRequest",
  "joinFailure",
  "missingReply",
  "missingRequest",
] as const;

export type StandardFault = (typeof DATA_FAULTS)[number] | (typeof CONTROL_FAULTS)[number];

/** All that decides which handler takes a fault. */
export interface FaultKind {
  readonly name: string;
  /** Missing if it carries no data. `element` is also that of a message's only part. */
  readonly data?: { readonly message?: string; readonly element?: string };
}

/** Those of all versions are given the namespace of WS-BPEL 2.0. */
export function standardFault(name: StandardFault): FaultKind {
  return { name: qname(BPEL_2, name) };
}

export function faultKey({ name, data }: FaultKind): string {
  return data ? `${name} ${data.message} ${data.element}` : name;
}

export function faultName({ name }: FaultKind): string {
  return localName(name);
}

const EXITING = new Set([...DATA_FAULTS, ...CONTROL_FAULTS].map((name) => standardFault(name).name));
EXITING.delete(standardFault("joinFailure").name);

/** Whether `exitOnStandardFault` applies to it. */
export function isExiting({ name }: FaultKind): boolean {
  return EXITING.has(name);
}

/** The handler that WS-BPEL 2.0 §12.5 selects, if any. A `catchAll` has neither name nor variable. */
export function handlerOf({ name, data }: FaultKind, catches: readonly Catch[]): Catch | undefined {
  const rank = ({ faultName: caught, variable }: Catch): number => {
    if (caught !== undefined && caught !== name) return Infinity;
    const base = caught === undefined ? 3 : 0;
    if (!variable) return base + 2;
    if (!data) return Infinity;
    const { message, element } = variable.type;
    if (element === undefined) return message === undefined || message === data.message ? base : Infinity;
    return element === data.element ? base + 1 : Infinity;
  };
  const best = catches.reduce((least, handler) => Math.min(least, rank(handler)), Infinity);
  return best === Infinity ? undefined : catches.find((handler) => rank(handler) === best);
}
