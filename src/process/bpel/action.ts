import type { ColouredNet } from "../../net/coloured/coloured-net.js";
import type { Origin } from "../../core/origin.js";
import type { Action } from "../action.js";
import type { FaultKind } from "./faults.js";
import type {
  Call,
  Catch,
  Copy,
  Declaration,
  EventHandler,
  ForEach,
  Inbound,
  Link,
  Reply,
  Timer,
  XPath,
} from "./tree.js";

/** What a step does to values. Numbers are variables of the net. */
export type Effect =
  | {
      readonly kind: "copy";
      readonly copies: readonly Copy[];
      readonly validates: readonly Declaration[];
      /** It gives a scope's variables their first values. */
      readonly initializes?: boolean;
    }
  /** Is enabled if the condition has this outcome. */
  | { readonly kind: "test"; readonly condition: XPath; readonly outcome: boolean; readonly isConstant: boolean }
  /** Takes the message from its mailbox, and keeps a request that must be replied to. */
  | { readonly kind: "take"; readonly inbound: Inbound; readonly mailbox: number; readonly request?: number }
  | { readonly kind: "reply"; readonly reply: Reply; readonly outbox: number; readonly request?: number }
  /** Tells the caller that no reply will come. */
  | { readonly kind: "abandon"; readonly request: number; readonly outbox: number }
  /** The halves of an invoke; `sent` holds the request between them. */
  | { readonly kind: "call" | "answer"; readonly call: Call; readonly sent: number }
  /** Sets a deadline; is enabled once it has come. A `<wait>` whose deadline has passed does not wait. */
  | { readonly kind: "arm" | "ring"; readonly timer: Timer; readonly deadline: number; readonly isWait?: boolean }
  /** The steps of a `forEach`, which keeps its counts in `tally`. */
  | { readonly kind: "bounds"; readonly loop: ForEach; readonly tally: number }
  | { readonly kind: "more"; readonly tally: number; readonly outcome: boolean; readonly counter?: number }
  | { readonly kind: "count"; readonly tally: number; readonly counts: boolean; readonly outcome: Completion }
  /** Gives each of its writes the value of `from`, or nil. */
  | { readonly kind: "move"; readonly from?: number }
  /** Adds a scope's values to the list of those that can be compensated. */
  | { readonly kind: "install"; readonly list: number; readonly scope: string; readonly saved: readonly number[] }
  /**
   * Takes the list's last entry of one `among` these scopes, and is enabled if that is of `scope`.
   * Without a `scope` it is enabled if there is no such entry.
   */
  | {
      readonly kind: "restore";
      readonly list: number;
      readonly among: readonly string[];
      readonly scope?: string;
      readonly saved: readonly number[];
    }
  /** Is enabled once the environment has put something in the variable, and empties it. */
  | { readonly kind: "await"; readonly signal: number };

/** How a `forEach` stands to its completion condition. */
export type Completion = "open" | "met" | "hopeless";

/** A fault of the process that `check` reports if the step can happen. */
export type Mishap =
  | { readonly kind: "uncaught-fault"; readonly fault: FaultKind }
  | { readonly kind: "missing-reply" | "missing-request" | "conflicting-request"; readonly slot: Slot }
  | { readonly kind: "conflicting-receive"; readonly inbounds: readonly [Inbound, Inbound] };

export interface BpelStep {
  readonly kind: "bpel";
  readonly effect?: Effect;
  /** The net's variable for each declaration that the effect uses, and for an answer those of its request. */
  readonly variables?: ReadonlyMap<Declaration, number>;
  /** The step happens only if the effect raises this fault, whose data goes to its first write. */
  readonly fails?: FaultKind;
  /** The step raises this fault in any case. */
  readonly throws?: FaultKind;
  /** The step happens only if the net has too few copies of this for a run. */
  readonly lacks?: Replicated;
  /** It stops what runs in a scope; or ends the instance, by `exit` or with the fault whose data it reads. */
  readonly stops?: "scope" | "exit" | FaultKind;
  /** The fault that it throws was raised before. */
  readonly rethrows?: boolean;
  /** It is an `<exit>`, or a fault that has that effect. */
  readonly exits?: boolean;
  /** It empties places only when nothing that uses them can run. */
  readonly tidies?: boolean;
  /** It ends a flow, so nothing can mark the places that inhibit it while it has its inputs. */
  readonly joins?: boolean;
  readonly mishap?: Mishap;
  /** The links for which it waits. */
  readonly awaits?: readonly Link[];
  /** It is one way of a choice that the data or a partner makes, named by this place. */
  readonly choice?: number;
}

/** The request that a reply answers: one partner link, operation and message exchange. */
export interface Slot {
  readonly partnerLink: Declaration;
  readonly operation: string;
  /** Marked while it is open. */
  readonly open: number;
  /** Marked once `missingReply` has been raised for it. A handler may still reply. */
  readonly overdue: number;
  readonly request: number;
}

/** Where an instance waits for a message. */
export interface Inlet {
  readonly inbound: Inbound;
  /** Marked while it waits. */
  readonly place: number;
  /** One, or for an event handler one for each copy of its scope. */
  readonly takers: readonly { readonly mailbox: number; readonly busy?: number }[];
  readonly handler?: EventHandler;
  /** The variable of each correlation set that may have been initiated by then. */
  readonly sets: ReadonlyMap<Declaration, number>;
}

export interface Alarm {
  /** Marked while it is set. */
  readonly place: number;
  readonly deadline: number;
  readonly repeats: boolean;
}

/** One instance's part of the net, as its environment sees it. */
export interface Instance {
  readonly source: number;
  readonly end: number;
  /** The environment starts the instance by writing here. */
  readonly signal: number;
  /** Where it says how it ended, if not normally. */
  readonly ending: number;
  readonly inlets: Inlet[];
  readonly alarms: Alarm[];
  /** Lists of answers to requests. */
  readonly outboxes: number[];
}

export type Replicated = ForEach | EventHandler;

/**
 * BPEL runs any number of instances, branches and event handlers, and most steps can raise a fault on bad data.
 * A plan says how much of that a net holds, so that each analysis pays only for what it needs.
 */
export interface Plan {
  readonly instances: number;
  /** The net is for runs with values: instances start again, and a step tells when copies are lacking. */
  readonly concrete: boolean;
  copies(construct: Replicated): number;
  /** The faults that an effect may raise. */
  faults(effect: Effect, enclosing: () => readonly Catch[]): readonly FaultKind[];
}

export interface BpelNet extends ColouredNet<Action | BpelStep> {
  readonly instances: readonly Instance[];
  /** Per activity of the source, the places from which it starts. */
  readonly entries: ReadonlyMap<Origin, readonly number[]>;
}

/** The part of the tree that an effect stands for, which is the same in every net of a process. */
export function siteOf(effect: Effect): object {
  if (effect.kind === "copy") return effect.copies;
  if (effect.kind === "test") return effect.condition;
  if (effect.kind === "take") return effect.inbound;
  if (effect.kind === "reply") return effect.reply;
  if (effect.kind === "call") return effect.call;
  if (effect.kind === "answer") return effect.call.answer!;
  if (effect.kind === "arm") return effect.timer;
  return effect.kind === "bounds" ? effect.loop : effect;
}
