import { lists } from "../core/arrays.js";
import type { Structure } from "./structure.js";

/**
 * Flags the places that may come to hold more than their initial tokens, and the transitions that may fire, if only
 * the `allowed` ones do. What is not flagged is certain.
 */
export function raisable(
  { net, rules }: Structure,
  allowed: (transition: number) => boolean = () => true,
): { isRaised: Uint8Array; mayFire: Uint8Array } {
  const isRaised = new Uint8Array(net.places.length);
  const mayFire = new Uint8Array(rules.length);
  const missing = new Int32Array(rules.length);
  const waiting = lists(net.places.length);
  const ready: number[] = [];
  rules.forEach(({ inputs }, transition) => {
    if (!allowed(transition)) return;
    for (const { place, tokens } of inputs) {
      if (tokens <= net.places[place].tokens) continue;
      waiting[place].push(transition);
      missing[transition]++;
    }
    if (missing[transition] === 0) ready.push(transition);
  });
  for (const transition of ready) {
    mayFire[transition] = 1;
    for (const { place, tokens } of rules[transition].changes) {
      if (tokens <= 0 || isRaised[place]) continue;
      isRaised[place] = 1;
      for (const next of waiting[place]) if (--missing[next] === 0) ready.push(next);
    }
  }
  return { isRaised, mayFire };
}
