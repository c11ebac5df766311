import { unique } from "../core/arrays.js";
import { didYouMean, InputError } from "../core/errors.js";
import type { Machine } from "../formats/machines/machine.js";
import { ColouredNetBuilder } from "../net/coloured/builder.js";
import { joinParts, NO_DECLARATIONS, type Composition, type Part } from "./composition.js";

/** A place for each state of a machine, and a transition for each move. */
export function compositionOfMachines(machines: readonly (Machine & { readonly file?: string })[]): Composition {
  const names = machines.map(({ name }) => name);
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const parts = machines.map(({ name, states, initial, moves, file, line }, index): Part => {
    if (indexOf.get(name) !== index) throw new InputError(`There are two machines "${name}".`, { line, file });
    const builder = new ColouredNetBuilder<unknown>();
    states.forEach((state, at) => builder.place({ id: `${name}.${state}`, name: state }, Number(at === initial)));
    const duties = moves.map(({ from, to, sends, message, partner: peer, line: at, column }) => {
      const partner = indexOf.get(peer);
      if (partner === undefined)
        throw new InputError(`There is no machine "${peer}".${didYouMean(peer, names)}`, { line: at, column, file });
      const words = sends ? `send ${message} to ${peer}` : `receive ${message} from ${peer}`;
      const origin = { id: `${at}:${column ?? 1}`, name: words, line: at, column };
      builder.transition({ origin, action: { kind: "route" }, from: [from], to: [to] });
      return { [sends ? "sends" : "receives"]: { message, partner } };
    });
    return { name, file, net: builder.build(name, []), duties, busy: unique(moves.map(({ from }) => from)) };
  });
  return { language: "machines", ...joinParts(parts), program: NO_DECLARATIONS, notes: [] };
}
