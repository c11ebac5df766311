import { cached, lists } from "../../core/arrays.js";
import type { Scope, Step } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import type { Rule, Structure } from "../../net/structure.js";

/** With fewer steps that end a scope alike, their combinations cost less than a second search for dead activities. */
const FEWEST_TWINS = 4;

/**
 * Flags the steps that settle how their scope ends, such as a terminate event in each of many parallel branches.
 *
 * *Twins* empty the same places and leave the same behind. One is *conclusive* if each other step that shares a place
 * with it is a twin, changes only what it empties, or must wait for the token that it takes, as the start of its own
 * process must. Once it is enabled, every run ends the scope as it would, so firing it alone loses no dead end and no
 * livelock. The peaks of end events' counts are kept; those of flows are not.
 */
export function conclusiveSteps({ steps, spots, scopes }: Translation, { rules, net }: Structure): Uint8Array {
  const flags = new Uint8Array(rules.length);
  const alike = new Map<string, number[]>();
  steps.forEach(({ wipes }, step) => {
    if (wipes?.length) cached(alike, effectOf(rules[step]), () => []).push(step);
  });
  const groups = [...alike.values()].filter(({ length }) => length >= FEWEST_TWINS);
  if (groups.length === 0) return flags;
  const startsProcess = (step: Step | undefined, process: Scope | undefined): boolean =>
    process !== undefined &&
    step !== undefined &&
    (step.node === undefined || (step.node.kind === "start" && step.node.container === process.container)) &&
    step.to.some((place) => scopes[place] === process);
  const users = lists(net.places.length);
  for (const { place, transition } of net.arcs) users[place].push(transition);

  for (const twins of groups) {
    const { changes } = rules[twins[0]];
    const emptied = new Set(changes.flatMap(({ place, resets }) => (resets ? place : [])));
    const raised = new Set(changes.flatMap(({ place, resets, tokens }) => (!resets && tokens > 0 ? place : [])));
    const isTwin = new Set(twins);
    const lowers = (step: number, place: number): boolean =>
      rules[step].changes.some((change) => change.place === place && (change.resets || change.tokens < 0));
    const isUndone = (step: number): boolean =>
      rules[step].changes.every(({ place }) => emptied.has(place) && spots[place].kind !== "count");
    const minds = (step: number, place: number): boolean =>
      !raised.has(place) ||
      rules[step].limits.some((limit) => limit.place === place) ||
      rules[step].changes.some((change) => change.place === place && change.resets);
    const rivals = new Set(
      changes.flatMap(({ place }) =>
        users[place].filter((step) => !isTwin.has(step) && !isUndone(step) && minds(step, place)),
      ),
    );
    for (const twin of twins) {
      const { inputs, limits } = rules[twin];
      const taken = new Set(inputs.map(({ place }) => place));
      const process = scopes[steps[twin].from[0]]?.root;
      const isHarmless = (step: number): boolean =>
        isTwin.has(step) ||
        startsProcess(steps[step], process) ||
        rules[step].limits.some(({ place, tokens }) => tokens === 1 && taken.has(place));
      const staysEnabled =
        limits.length === 0 &&
        [...taken].every((place) => users[place].every((step) => isHarmless(step) || !lowers(step, place)));
      flags[twin] = Number(staysEnabled && [...rivals].every(isHarmless));
    }
  }
  return flags;
}

function effectOf({ changes }: Rule): string {
  return changes.map(({ place, resets, tokens }) => `${place}${resets ? "=" : "+"}${tokens}`).join();
}
