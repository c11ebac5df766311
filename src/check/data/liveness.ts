import { lists } from "../../core/arrays.js";
import type { Guard } from "../../formats/guards/read.js";
import type { Structure } from "../../net/structure.js";

/** Tells which variables a marking may still read before it writes them. The values of the others do not matter. */
export type Liveness = (marked: Iterable<number>) => ReadonlySet<number>;

/**
 * A step's token comes from a marked place along a path of the net. So a variable is live only if some such path leads
 * to a reader and passes no writer, whatever runs beside it.
 */
export function livenessOf({ rules, producers }: Structure, guards: readonly Guard[], variables: number): Liveness {
  const liveAt = lists(producers.length);
  const always: number[] = [];
  const readers = lists(variables);
  guards.forEach(({ reads }, step) => reads.forEach((variable) => readers[variable].push(step)));
  readers.forEach((own, variable) => {
    const steps = new Set(own);
    for (const step of steps) {
      if (rules[step].inputs.length === 0) always.push(variable);
      for (const { place } of rules[step].inputs) {
        if (liveAt[place].at(-1) === variable) continue;
        liveAt[place].push(variable);
        for (const earlier of producers[place]) if (!guards[earlier].writes.includes(variable)) steps.add(earlier);
      }
    }
  });
  return (marked) => {
    const live = new Set(always);
    for (const place of marked) for (const variable of liveAt[place]) live.add(variable);
    return live;
  };
}
