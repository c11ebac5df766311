import type { Binding } from "../net/coloured/coloured-net.js";
import type { ColouredSystem } from "../net/coloured/coloured-system.js";

/** Shows each step of a path the values before it, and returns those at the end. Control tokens are not followed. */
export function walk(
  system: ColouredSystem,
  path: readonly number[],
  visit: (index: number, transition: number, values: Int32Array, written: Binding) => void,
): Int32Array {
  const { semantics, net } = system;
  const values = Int32Array.from(semantics.initial);
  for (let index = 0; index < path.length; index++) {
    const transition = system.transitionOf(path[index]);
    const written = semantics.bindings(transition, values)[system.bindingOf(path[index])];
    visit(index, transition, values, written);
    const { writes } = net.inscriptions[transition];
    for (let at = 0; at < writes.length; at++) values[writes[at]] = written[at];
  }
  return values;
}
