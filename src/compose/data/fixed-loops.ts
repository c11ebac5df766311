import { indicesWhere } from "../../core/arrays.js";
import { compile } from "../../net/structure.js";
import type { Action } from "../../process/action.js";
import type { Composition } from "../composition.js";

/** The steps that enter a loop whose body writes nothing that their condition reads. Once taken, they are for ever. */
export function fixedLoops({ net, language }: Composition): number[] {
  const { inscriptions } = net;
  const tests = indicesWhere(
    inscriptions,
    ({ action, reads }) => language === "proc" && (action as Action).kind === "branch" && reads.length > 0,
  );
  if (tests.length === 0) return [];
  const { rules, consumers, producers } = compile(net.skeleton);
  return tests.filter((test) => {
    const head = rules[test].inputs[0].place;
    // Steps are numbered in the order of the text, so only a loop leads back from a later one.
    if (!producers[head].some((step) => step >= test)) return false;
    const body = new Set([test]);
    for (const step of body) {
      if (inscriptions[step].writes.some((variable) => inscriptions[test].reads.includes(variable))) return false;
      for (const { place } of rules[step].outputs)
        if (place !== head) for (const next of consumers[place]) body.add(next);
    }
    return producers[head].some((step) => body.has(step));
  });
}
