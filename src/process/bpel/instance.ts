import { displayName } from "../../core/origin.js";
import type { Instance } from "./action.js";
import { faultName } from "./faults.js";
import { isolate, scope } from "./scopes.js";
import type { BpelTranslation } from "./translation.js";
import type { BpelProcess } from "./tree.js";

/** Adds one instance of the process: from its source place, by completion, a fault or `exit`, to its end place. */
export function addInstance(net: BpelTranslation, process: BpelProcess): Instance {
  const { builder, plan } = net;
  const { origin } = process.scope;
  const source = builder.place({ ...origin, name: "start" }, 1);
  const end = builder.place({ ...origin, name: "end" });
  const [signal, ending] = [net.hidden(origin, "start", true), net.hidden(origin, "ending", true)];
  const abandoning = net.place(origin, "has exited");
  const [exiting, first, last] = ["exits", "starts", "has completed"].map((name) => net.place(origin, name));
  const parts = { inlets: [], alarms: [], outboxes: [], slots: [], leftovers: [], isolated: [], waiting: new Map() };
  const instance = (net.instance = { source, end, signal, ending, exiting, ...parts } as typeof net.instance);
  const region = net.region(process.scope.exitOnStandardFault);
  const frame = net.frame(origin, [], { parent: undefined });
  net.context = { region, frame, lane: [], repeated: false };

  const effect = { kind: "await", signal } as const;
  net.move({ origin, silent: true, from: [source], to: [first], effect, reads: [signal], writes: [signal] });
  scope(net, process.scope, { from: first, to: last });
  isolate(net);

  const places = Array.from({ length: builder.places.length - exiting }, (_, index) => exiting + index);
  const open = new Set(instance.slots.map((slot) => slot.open));
  const { busy } = region.scopes.at(-1)!;
  const ends = { to: [end], clears: [...instance.leftovers, ...open], tidies: true };
  net.move({ origin, silent: true, from: [last], ...ends });
  for (const { fault, place, data } of region.raised.values()) {
    if (place === exiting) continue;
    net.move({
      origin: { ...origin, name: `${displayName(origin)} fails with ${faultName(fault)}` },
      from: [place],
      unless: [busy],
      ...ends,
      reads: [data],
      writes: [ending],
      stops: fault,
      mishap: { kind: "uncaught-fault", fault },
    });
  }
  const clears = places.filter((place) => !open.has(place));
  net.move({ origin, silent: true, from: [exiting], to: [abandoning], clears, writes: [ending], stops: "exit" });
  net.move({ origin, silent: true, from: [abandoning], to: [end], unless: [...open] });
  for (const slot of instance.slots) {
    net.move({
      origin: { ...origin, name: `${displayName(origin)} exits without a reply to ${slot.operation}` },
      from: [abandoning, slot.open],
      to: [abandoning],
      mishap: { kind: "missing-reply", slot },
    });
  }
  if (plan.concrete) {
    const kept = new Set(instance.outboxes);
    const writes = [...builder.variables.keys()].slice(ending + 1).filter((variable) => !kept.has(variable));
    net.move({ origin, silent: true, from: [end], to: [source], effect: { kind: "move" }, writes });
  }
  return instance;
}
