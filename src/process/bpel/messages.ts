import { cached } from "../../core/arrays.js";
import { displayName } from "../../core/origin.js";
import type { Inlet, Slot } from "./action.js";
import { areConcurrent } from "./context.js";
import { standardFault } from "./faults.js";
import type { BpelTranslation, Move } from "./translation.js";
import {
  OPAQUE,
  type Call,
  type Channel,
  type Declaration,
  type EventHandler,
  type Inbound,
  type Pick,
  type Reply,
  type Timer,
} from "./tree.js";

export function accept(net: BpelTranslation, inbound: Inbound, from: number, to: number): void {
  inletOf(net, inbound, from, [take(net, inbound, from, [to])]);
}

/** Adds the steps that take a message where an instance waits for it. */
export function take(
  net: BpelTranslation,
  inbound: Inbound,
  from: number,
  to: number[],
  unless: number[] = [],
): { mailbox: number } {
  const { origin } = inbound;
  const mailbox = net.hidden(origin, "mailbox", true);
  const slot = slotOf(net, inbound);
  const { created } = net.instance;
  const open = slot ? [slot.open] : [];
  net.attempt({
    origin,
    from: [from],
    to: [...to, ...open],
    unless: [...unless, ...open],
    sets: inbound.createsInstance && created !== undefined ? [created] : [],
    choice: from,
    effect: { kind: "take", inbound, mailbox, request: slot?.request },
    reads: [mailbox],
    writes: slot ? [mailbox, slot.request] : [mailbox],
  });
  if (slot) {
    net.raise(standardFault("conflictingRequest"), {
      origin: { ...origin, name: `${displayName(origin)} takes a second request` },
      from: [from],
      needs: open,
      unless,
      effect: { kind: "await", signal: mailbox },
      reads: [mailbox],
      writes: [mailbox],
      mishap: { kind: "conflicting-request", slot },
    });
  }
  return { mailbox };
}

export function inletOf(
  net: BpelTranslation,
  inbound: Inbound,
  place: number,
  takers: Inlet["takers"],
  handler?: EventHandler,
): void {
  const outside = inbound.payload.correlations.filter(({ set }) => !handler?.scope.declarations.includes(set));
  const sets = new Map(outside.map(({ set }) => [set, net.variableOf(set)]));
  net.instance.inlets.push({ inbound, place, takers, handler, sets });
  const { partnerLink, operation, origin } = inbound;
  // With values, the environment sees a conflict when a message arrives.
  if (net.plan.concrete || partnerLink.name === OPAQUE || handler?.scope.declarations.includes(partnerLink)) return;
  const { lane } = net.context;
  const alike = cached(
    net.instance.waiting,
    `${net.variableOf(partnerLink)} ${operation} ${[...sets.values()].sort()}`,
    () => [],
  );
  for (const other of alike) {
    if (!areConcurrent(other.lane, lane)) continue;
    net.raise(standardFault("conflictingReceive"), {
      origin: { ...origin, name: `${displayName(origin)} waits beside ${displayName(other.inbound.origin)}` },
      from: [place],
      needs: [other.place],
      mishap: { kind: "conflicting-receive", inbounds: [inbound, other.inbound] },
    });
  }
  alike.push({ inbound, place, lane });
}

export function reply(net: BpelTranslation, node: Reply, from: number, to: number): void {
  const { origin } = node;
  const slot = slotOf(net, node);
  const outbox = net.hidden(origin, "replies", true);
  net.instance.outboxes.push(outbox);
  const move: Move = {
    origin,
    from: [from],
    to: [to],
    effect: { kind: "reply", reply: node, outbox, request: slot?.request },
    reads: slot ? [outbox, slot.request] : [outbox],
    writes: [outbox],
  };
  net.attempt({ ...move, takes: slot && [slot.open] });
  if (!slot) return;
  net.attempt({ ...move, takes: [slot.overdue], unless: [slot.open] });
  net.raise(standardFault("missingRequest"), {
    origin: { ...origin, name: `${displayName(origin)} finds no request` },
    from: [from],
    unless: [slot.open, slot.overdue],
    mishap: { kind: "missing-request", slot },
  });
}

export function call(net: BpelTranslation, node: Call, from: number, to: number): void {
  const { origin, answer } = node;
  const sent = net.hidden(origin, "request");
  const waiting = answer ? net.place(origin, "awaits its answer") : to;
  net.attempt({ origin, from: [from], to: [waiting], effect: { kind: "call", call: node, sent }, writes: [sent] });
  if (!answer) return;
  net.attempt(
    {
      origin: { ...origin, name: `${displayName(origin)} is answered` },
      from: [waiting],
      to: [to],
      effect: { kind: "answer", call: node, sent },
      reads: [sent],
      writes: [sent],
    },
    origin,
  );
}

export function pick(net: BpelTranslation, { origin, branches }: Pick, from: number, to: number): void {
  let waiting = from;
  const deadlines = branches.map(({ trigger }) => {
    if (!("value" in trigger)) return -1;
    const deadline = net.hidden(trigger.origin, "deadline", true);
    arm(net, trigger, deadline, waiting, (waiting = net.place(origin, "waits")));
    return deadline;
  });
  branches.forEach(({ trigger, body }, index) => {
    const first = net.before(body.origin);
    if ("value" in trigger) {
      net.instance.alarms.push({ place: waiting, deadline: deadlines[index], repeats: false });
      net.move({ ...ring(trigger, deadlines[index], waiting), to: [first] });
    } else accept(net, trigger, waiting, first);
    net.activity(body, first, to);
  });
}

export function sleep(net: BpelTranslation, timer: Timer, from: number, to: number): void {
  const waiting = net.place(timer.origin, "waits");
  const deadline = net.hidden(timer.origin, "deadline", true);
  arm(net, timer, deadline, from, waiting, true);
  net.instance.alarms.push({ place: waiting, deadline, repeats: false });
  net.move({ ...ring(timer, deadline, waiting), to: [to] });
}

export function arm(
  net: BpelTranslation,
  timer: Timer,
  deadline: number,
  from: number,
  to: number,
  isWait?: boolean,
): void {
  const effect = { kind: "arm", timer, deadline, isWait } as const;
  net.attempt({ origin: timer.origin, silent: true, from: [from], to: [to], effect, writes: [deadline] });
}

export function ring(timer: Timer, deadline: number, from: number): Move {
  const effect = { kind: "ring", timer, deadline } as const;
  return { origin: timer.origin, from: [from], choice: from, effect, reads: [deadline], writes: [deadline] };
}

/** A request lasts as long as both its partner link and its message exchange do. */
function slotOf(net: BpelTranslation, channel: Channel & { readonly exchange?: Declaration }): Slot | undefined {
  const { partnerLink, operation, exchange, origin } = channel;
  if (!exchange) return undefined;
  let { frame } = net.context;
  while (!frame.variables.has(partnerLink) && !frame.variables.has(exchange)) frame = frame.parent!;
  const slots = cached(frame.slots, exchange, () => []);
  let slot = slots.find((other) => other.partnerLink === partnerLink && other.operation === operation);
  if (!slot) {
    const open = net.lasting({ ...origin, name: operation }, "awaits a reply");
    const overdue = net.lasting({ ...origin, name: operation }, "has missed its reply");
    net.instance.leftovers.push(overdue);
    slots.push((slot = { partnerLink, operation, open, overdue, request: net.hidden(origin, "open request") }));
    net.instance.slots.push(slot);
  }
  return slot;
}
