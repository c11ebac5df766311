import type { Budget } from "../../core/budget.js";
import type { Spot } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { compile, type Amount, type Rule, type Structure } from "../../net/structure.js";

/**
 * The end events whose firings are counted. `doubtful` leaves out those that cannot fire twice unless their one flow
 * can hold two tokens.
 */
export type Counts = "all" | "doubtful" | "none";

/** A translation that is ready for searches. */
export interface Compiled extends Translation {
  /** Its net has one more place, which always holds a token, so that no marking is empty. */
  readonly structure: Structure;
}

export function compiled(translation: Translation, budget: Budget): Compiled {
  const { net } = translation;
  const always = { id: "(always)", origin: { id: "(always)" }, tokens: 1, room: 1 };
  return { ...translation, structure: compile({ ...net, places: net.places.concat(always) }, budget) };
}

/** Takes away the arcs of the other counts. All else is shared, since a large net is dear to make and to hold. */
export function counting(whole: Compiled, counts: Counts): Compiled {
  const { net, spots, steps, structure } = whole;
  const dropped = spots.map((spot) => spot.kind === "count" && (counts === "none" || !isDoubtful(spot)));
  if (counts === "all" || !dropped.includes(true)) return whole;
  const isKept = ({ place }: Pick<Amount, "place">): boolean => !dropped[place];
  const arcs = net.arcs.filter(isKept);
  const ruleWithout = (rule: Rule): Rule =>
    rule.changes.every(isKept)
      ? rule
      : { ...rule, outputs: rule.outputs.filter(isKept), changes: rule.changes.filter(isKept) };
  return {
    ...whole,
    net: { ...net, arcs },
    steps: steps.map((step) =>
      step.to.some((place) => dropped[place]) ? { ...step, to: step.to.filter((place) => !dropped[place]) } : step,
    ),
    // No step takes from a count or tests it.
    structure: {
      net: { ...structure.net, arcs },
      rules: structure.rules.map(ruleWithout),
      consumers: structure.consumers,
      producers: structure.producers.map((producers, place) => (dropped[place] ? [] : producers)),
      monotone: structure.monotone.map((isMonotone, place) => isMonotone || dropped[place]),
    },
  };
}

function isDoubtful({ node: end }: Spot): boolean {
  return end!.incoming.length > 1 || end!.triggers.length + end!.messagesOut.length > 0;
}
