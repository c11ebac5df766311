import type { Marking } from "./net.js";
import type { Rule } from "./structure.js";

/**
 * Flags the transitions whose every firing is the only way to its target, which a search then need not store.
 * They occur in a net with one thread of control: every transition marks one place of an exclusive set, so the marked
 * place tells the last step if it has one producer, and that step tells the marking before it unless it resets.
 */
export function onlyWays(
  rules: readonly Rule[],
  initial: Marking,
  exclusive: readonly (readonly number[])[],
): Uint8Array {
  const flags = new Uint8Array(rules.length);
  for (const places of exclusive) {
    const control = new Set(places);
    const targetOf = ({ outputs }: Rule): number | undefined => outputs.find(({ place }) => control.has(place))?.place;
    if (rules.some((rule) => targetOf(rule) === undefined)) continue;
    const ways = Int32Array.from(initial, (tokens) => Math.sign(tokens));
    for (const rule of rules) ways[targetOf(rule)!]++;
    rules.forEach((rule, transition) => {
      if (ways[targetOf(rule)!] === 1 && !rule.changes.some(({ resets }) => resets)) flags[transition] = 1;
    });
  }
  return flags;
}
