import type { Inlet } from "./action.js";
import { arm, inletOf, ring, take } from "./messages.js";
import type { BpelTranslation } from "./translation.js";
import type { EventHandler, Scope } from "./tree.js";

/** The places of one handler. `waiting` ones are emptied when the scope's activity ends; `active` ones are waited for. */
interface HandlerPlaces {
  readonly waiting: number[];
  readonly active: number[];
}

/** Adds a scope's activity, and beside it the event handlers, which take events for as long as it runs. */
export function withEventHandlers(net: BpelTranslation, node: Scope, from: number, to: number): void {
  const { origin, events, body } = node;
  if (events.length === 0) return net.activity(body, from, to);
  const first = net.before(body.origin);
  const [last, closed] = [net.place(origin, "has run its activity"), net.place(origin, "takes no more events")];
  const entries = events.map((handler) => net.before(handler.origin));
  const places: HandlerPlaces = { waiting: [...entries], active: [] };
  if (node.enclosesStart) {
    const created = (net.instance.created ??= net.lasting(origin, "has its first message"));
    net.instance.leftovers.push(created);
    const early = net.place(origin, "awaits its first message");
    places.waiting.push(early);
    net.route(origin, [from], [first, early]);
    net.move({ origin, silent: true, from: [early], to: entries, needs: [created] });
  } else net.route(origin, [from], [first, ...entries]);
  net.beside(entries, -1, () => net.activity(body, first, last));
  events.forEach((handler, index) =>
    net.beside(entries, index, () =>
      net.within({ repeated: true }, () => handle(net, handler, entries[index], places)),
    ),
  );
  net.move({ origin, silent: true, from: [last], to: [closed], clears: places.waiting });
  net.move({ origin, silent: true, from: [closed], to: [to], unless: places.active });
}

function handle(net: BpelTranslation, handler: EventHandler, entry: number, places: HandlerPlaces): void {
  const { origin } = handler;
  const repeats = "inbound" in handler || handler.repeat !== undefined;
  const active = Array.from({ length: repeats ? net.plan.copies(handler) : 1 }, () => net.place(origin, "is handled"));
  places.active.push(...active);
  const copies = (trigger: (first: number, busy: number, inHandler: (add: () => void) => void) => void): void =>
    active.forEach((busy, copy) => {
      const frame = net.scopeFrame(handler.scope);
      const [first, last] = [net.before(handler.scope.origin), net.place(origin, "has been handled")];
      trigger(first, busy, (add) => net.within({ frame }, add));
      net.starts(handler.scope.origin, first);
      net.beside(active, copy, () => net.scope(handler.scope, { from: first, to: last, frame }));
      net.route(origin, [last, busy], []);
    });

  if ("inbound" in handler) {
    const takers: Inlet["takers"][number][] = [];
    copies((first, busy, inHandler) =>
      inHandler(() => takers.push({ busy, ...take(net, handler.inbound, entry, [entry, first, busy], [busy]) })),
    );
    return inletOf(net, handler.inbound, entry, takers, handler);
  }
  const armed = net.place(origin, "is set");
  const deadline = net.hidden(origin, "deadline", true);
  const again = handler.repeat ? [net.place(origin, "has rung")] : [];
  places.waiting.push(armed, ...again);
  arm(net, handler.first, deadline, entry, armed);
  if (handler.repeat) arm(net, handler.repeat, deadline, again[0], armed);
  net.instance.alarms.push({ place: armed, deadline, repeats });
  copies((first, busy) =>
    net.move({ ...ring(handler.first, deadline, armed), to: [first, busy, ...again], unless: [busy] }),
  );
  if (repeats && net.plan.concrete)
    net.move({ ...ring(handler.first, deadline, armed), needs: active, lacks: handler });
}
