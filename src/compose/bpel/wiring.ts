import type { BpelDocuments } from "../../formats/bpel/documents.js";
import type { ControlNet } from "../../process/bpel/control.js";
import type { Channel } from "../../process/bpel/tree.js";
import type { Address } from "../composition.js";

/** A process as a party. */
export interface Member {
  readonly name: string;
  readonly documents: BpelDocuments;
  readonly control: ControlNet;
}

/** The step of a process that exchanges a message. `request` tells a reply to a request from one that only sends. */
export interface Exchange {
  readonly role: "call" | "answer" | "take" | "reply";
  readonly channel: Pick<Channel, "origin" | "partnerLink" | "operation">;
  readonly isToRequest?: boolean;
  /** The local name of the fault that a reply or an answer carries. */
  readonly fault?: string;
}

/** What a party remembers, such as whom it has to answer. Each memory holds at most one of its values. */
export interface Memory {
  readonly key: string;
  readonly value: number;
  /** The step `sets` the value, `needs` it, or sets it only if there is no other. */
  readonly use: "sets" | "needs" | "sticks";
}

/** One partner with which a step can exchange its message. */
export interface Route extends Address {
  readonly memories?: readonly Memory[];
}

export interface Wiring {
  readonly members: readonly Member[];
  /** Undefined if the partner is outside the composition. None if the step cannot happen. */
  routes(member: number, exchange: Exchange): readonly Route[] | undefined;
  readonly notes: readonly string[];
}

/** The steps of a net that exchange messages, by transition. */
export function exchangesOf({ inscriptions, skeleton }: ControlNet): (Exchange | undefined)[] {
  return inscriptions.map(({ action }, transition): Exchange | undefined => {
    if (action.kind !== "bpel") return undefined;
    const { effect, fails, mishap } = action;
    const local = (fault?: string): string | undefined => fault?.replace(/^\{.*\}/, "");
    if (mishap?.kind === "conflicting-request")
      return { role: "take", channel: { ...mishap.slot, origin: skeleton.transitions[transition].origin } };
    if (effect?.kind === "take")
      return { role: "take", channel: effect.inbound, isToRequest: !!effect.inbound.exchange };
    if (effect?.kind === "call") return { role: "call", channel: effect.call };
    if (effect?.kind === "answer") return { role: "answer", channel: effect.call, fault: local(fails?.name) };
    if (effect?.kind !== "reply") return undefined;
    return {
      role: "reply",
      channel: effect.reply,
      isToRequest: !!effect.reply.exchange,
      fault: local(effect.reply.fault),
    };
  });
}
