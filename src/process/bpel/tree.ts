import type { Location, Origin } from "../../core/origin.js";
import type { Expression } from "../expression.js";
import type { Activity } from "../tree.js";
import type { FaultKind } from "./faults.js";
import { asNumber, constantOf, type Scalar, type XPathSyntax } from "./xpath.js";

/** What an abstract process writes for a name that it hides. */
export const OPAQUE = "##opaque";

/** Qualified names are `{namespace}local`. A type that the files do not declare has none of these. */
export interface DataType {
  readonly message?: string;
  /** Those of the message, if its WSDL is known. */
  readonly parts?: readonly { readonly name: string; readonly element?: string; readonly type?: string }[];
  readonly element?: string;
  readonly type?: string;
}

/** Something that a scope declares. Uses point to it, so no name is looked up twice. */
export interface Declaration {
  readonly kind: "variable" | "correlationSet" | "partnerLink" | "messageExchange";
  readonly name: string;
  readonly origin: Origin;
  readonly type: DataType;
  /** Those of a correlation set. */
  readonly properties?: readonly string[];
}

export interface XPath extends Location {
  readonly text: string;
  /** Missing if it is opaque or is not XPath 1.0. */
  readonly syntax?: XPathSyntax;
  readonly opaque: boolean;
  /** It is declared to be XPath 2.0 or later. */
  readonly modern: boolean;
  /** The variables that it uses, by name. */
  readonly variables: ReadonlyMap<string, Declaration>;
  readonly namespaceOf: (prefix: string) => string | undefined;
}

/** The value of an expression that uses no data. Later versions of XPath compare strings by other rules. */
export function constantIn({ syntax, modern, text }: XPath): Scalar | undefined {
  return modern && /["']/.test(text) ? undefined : constantOf(syntax);
}

export function constantNumberIn(xpath: XPath): number | undefined {
  const value = constantIn(xpath);
  return value === undefined ? undefined : asNumber(value, { text: String });
}

export const MAX_UNSIGNED_INT = 2 ** 32 - 1;

/** Whether a `forEach` can count with it. */
export function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value <= MAX_UNSIGNED_INT;
}

/** The form in which the shared tree holds an XPath condition. */
export type Condition = Extract<Expression, { kind: "foreign" }> & { readonly xpath: XPath };

/** One side of a `<copy>`. */
export type Selection =
  | {
      readonly kind: "variable";
      readonly variable: Declaration;
      readonly part?: string;
      readonly query?: XPath;
      readonly property?: string;
    }
  | { readonly kind: "expression"; readonly xpath: XPath }
  | { readonly kind: "literal"; readonly content: string; readonly isXml: boolean }
  | { readonly kind: "partnerLink"; readonly variable: Declaration; readonly role: string }
  | { readonly kind: "opaque" };

export interface Copy extends Location {
  readonly from: Selection;
  readonly to: Selection;
  readonly keepName?: boolean;
  readonly ignoreMissing?: boolean;
}

export interface Correlation {
  readonly set: Declaration;
  readonly initiate: "yes" | "join" | "no";
}

/** Where a message comes from or goes to: one variable, or one for each part. */
export interface Payload {
  readonly type: DataType;
  readonly variable?: Declaration;
  readonly parts: readonly { readonly part: string; readonly variable: Declaration }[];
  readonly correlations: readonly Correlation[];
}

export interface Channel {
  readonly origin: Origin;
  readonly partnerLink: Declaration;
  readonly operation: string;
  readonly payload: Payload;
}

/** A `<receive>`, `<onMessage>` or `<onEvent>`. */
export interface Inbound extends Channel {
  /** Given if it must be replied to. */
  readonly exchange?: Declaration;
  readonly createsInstance: boolean;
}

export interface Reply extends Channel {
  readonly kind: "reply";
  /** Missing if no WSDL and no receive says that it answers a request. */
  readonly exchange?: Declaration;
  readonly fault?: string;
}

export interface Call extends Channel {
  readonly kind: "call";
  /** Missing for a one-way operation. */
  readonly answer?: Payload;
  readonly faults: readonly { readonly kind: FaultKind; readonly type: DataType }[];
  /** That of the port type, in which its faults are named. */
  readonly namespace?: string;
}

export interface Timer {
  readonly origin: Origin;
  readonly kind: "for" | "until";
  readonly value: XPath;
}

export interface Link {
  readonly name: string;
  readonly origin: Origin;
}

/** An activity with its sources and targets. */
export interface Linked {
  readonly kind: "linked";
  readonly origin: Origin;
  readonly body: BpelActivity;
  readonly targets: readonly Link[];
  /** Of `and`, `or`, `not`, literals, and variables that name the targets. */
  readonly join: Expression;
  readonly suppressJoinFailure: boolean;
  readonly sources: readonly { readonly link: Link; readonly condition?: Condition; readonly origin: Origin }[];
}

export interface Catch {
  readonly origin: Origin;
  readonly faultName?: string;
  readonly variable?: Declaration;
  readonly body: BpelActivity;
}

export type EventHandler = { readonly origin: Origin; readonly scope: Scope } & (
  | { readonly inbound: Inbound }
  | { readonly first: Timer; readonly repeat?: Timer }
);

export interface Scope {
  readonly kind: "scope";
  readonly origin: Origin;
  readonly declarations: readonly Declaration[];
  readonly initializers: readonly Copy[];
  readonly body: BpelActivity;
  readonly catches: readonly Catch[];
  readonly events: readonly EventHandler[];
  readonly compensation?: BpelActivity;
  readonly termination?: BpelActivity;
  readonly isolated: boolean;
  readonly exitOnStandardFault: boolean;
  /** A start activity lies inside, so its event handlers wait until the instance exists. */
  readonly enclosesStart: boolean;
  /** What `compensateScope` calls it. */
  readonly name?: string;
}

export interface ForEach {
  readonly kind: "forEach";
  readonly origin: Origin;
  readonly parallel: boolean;
  readonly counter: Declaration;
  readonly first: XPath;
  readonly last: XPath;
  readonly branches?: XPath;
  readonly successfulOnly: boolean;
  readonly scope: Scope;
}

export interface Pick {
  readonly kind: "select";
  readonly origin: Origin;
  readonly branches: readonly { readonly trigger: Inbound | Timer; readonly body: BpelActivity }[];
}

/** What BPEL adds to the shared tree, from which it takes `sequence`, `if`, `while` and `skip`. */
export type BpelOwn =
  | Scope
  | ForEach
  | Pick
  | Linked
  | Call
  | Reply
  | ({ readonly origin: Origin } & (
      | { readonly kind: "accept"; readonly inbound: Inbound }
      | { readonly kind: "copy"; readonly copies: readonly Copy[]; readonly validates: readonly Declaration[] }
      | { readonly kind: "sleep"; readonly timer: Timer }
      | { readonly kind: "throw"; readonly fault: FaultKind; readonly variable?: Declaration }
      | { readonly kind: "rethrow" | "exit"; readonly implicit?: boolean }
      | { readonly kind: "compensate"; readonly target?: string; readonly implicit?: boolean }
      | { readonly kind: "repeatUntil"; readonly body: BpelActivity; readonly condition: Condition }
      | { readonly kind: "flow"; readonly links: readonly Link[]; readonly branches: readonly BpelActivity[] }
      /** Stands at the start of a branch, for the branches that were not taken. */
      | { readonly kind: "bypass"; readonly skipped: readonly BpelActivity[] }
    ));

export type BpelActivity = Activity<BpelOwn>;

export interface BpelProcess {
  readonly name: string;
  readonly scope: Scope;
  /** The elements of the source, by id. */
  readonly origins: ReadonlyMap<string, Origin>;
  /** The activities of the source in its order, each with the one around it. */
  readonly activities: readonly { readonly origin: Origin; readonly parent?: Origin }[];
}

/** The activities directly inside, handlers included. */
export function innerActivities(activity: BpelActivity): readonly BpelActivity[] {
  switch (activity.kind) {
    case "scope": {
      const { body, events, catches, compensation, termination } = activity;
      const handlers = [...catches.map((handler) => handler.body), compensation, termination];
      return [body, ...events.map(({ scope }) => scope), ...handlers.filter((handler) => handler !== undefined)];
    }
    case "forEach":
      return [activity.scope];
    case "select":
      return activity.branches.map(({ body }) => body);
    case "flow":
      return activity.branches;
    case "linked":
    case "repeatUntil":
      return [activity.body];
    case "if":
      return [...activity.body, ...activity.otherwise];
    case "sequence":
    case "while":
      return activity.body;
    default:
      return [];
  }
}

/** The activities and all inside them. */
export function allActivities(roots: readonly BpelActivity[]): BpelActivity[] {
  const all = [...roots];
  for (const activity of all) for (const inner of innerActivities(activity)) all.push(inner);
  return all;
}
