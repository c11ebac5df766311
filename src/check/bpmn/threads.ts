import { listsOf } from "../../core/lists-of.js";
import { isControl } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";

/** A share of the one token with which a scope starts. The threads of a fork divide their parent's share. */
interface Thread {
  readonly parent?: Thread;
  readonly siblings: readonly Thread[];
}

/**
 * Proves without a search that no flow ever holds two tokens, where forks and joins nest. It gives each place a
 * thread, so that no step puts out more than it takes. Tokens then never share a share, and so never a place.
 */
export function isSafeByThreads({ spots, scopes, steps }: Translation): boolean {
  const whole: Thread = { siblings: [] };
  // An event sub-process runs beside the threads of its scope, and passes no token on to them.
  const isTraced = spots.map(
    (spot, place) => isControl(spot) && !!scopes[place] && !(spot.suffix === "running" && spot.node!.isEventSubProcess),
  );
  const threads = spots.map((): Thread | undefined => undefined);
  const unknown = new Int32Array(steps.length);
  const takers = listsOf(spots.length, (add) => {
    for (let step = 0; step < steps.length; step++)
      for (const place of steps[step].from) {
        if (!isTraced[place]) continue;
        add(place, step);
        unknown[step]++;
      }
  });
  const ready = [...steps.keys()].filter((step) => unknown[step] === 0);
  for (const step of ready) {
    const { node, from, to } = steps[step];
    const outputs = to.filter((place) => isTraced[place]);
    const entered = outputs.map((place) => scopes[place]);
    for (const scope of entered.length > 1 ? new Set(entered) : entered) {
      const places = outputs.filter((place) => scopes[place] === scope);
      const taken = from.filter((place) => isTraced[place] && scopes[place] === scope).map((place) => threads[place]!);
      // These steps fire only while the scope is empty.
      const opens =
        node === undefined || node.kind === "start" || places.every((place) => spots[place].suffix === "start");
      if (taken.length === 0 && !opens) return false;
      const shares = divided(joined(taken) ?? whole, places.length);
      for (const [index, place] of places.entries()) {
        if (threads[place] === undefined) {
          threads[place] = shares[index];
          for (const taker of takers[place]) if (--unknown[taker] === 0) ready.push(taker);
        } else if (threads[place] !== shares[index]) return false;
      }
    }
  }
  return true;
}

/** The parent of a complete set of siblings; else any one of them, which is less than was taken. */
function joined(taken: readonly Thread[]): Thread | undefined {
  if (taken.length < 2) return taken[0];
  const all = new Set(taken);
  return taken[0].parent && taken[0].siblings.every((sibling) => all.has(sibling)) ? taken[0].parent : taken[0];
}

function divided(parent: Thread, count: number): Thread[] {
  if (count === 1) return [parent];
  const siblings: Thread[] = [];
  while (siblings.length < count) siblings.push({ parent, siblings });
  return siblings;
}
