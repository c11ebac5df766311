import { didYouMean, InputError } from "../../core/errors.js";
import type { Net } from "../../net/net.js";
import { drawnNodes, type DrawnNode } from "../../net/symmetric/folding.js";
import type { Fairness } from "../../search/temporal/fair-cycle.js";

export interface FairnessOptions {
  /** For LTL: these transitions, or all, fire in the end if they stay enabled. Each is given by its id or name. */
  readonly weakFair?: readonly string[] | boolean;
  /** For LTL: these transitions, or all, fire again and again if they are enabled again and again. */
  readonly strongFair?: readonly string[] | boolean;
}

/** The transitions with one of these ids or, for a name that is no id, with that name. */
export function transitionsNamed(net: Net, names: readonly string[], option: string): DrawnNode[] {
  const nodes = drawnNodes(net, "transitions");
  return names.flatMap((name) => {
    const withId = nodes.filter(({ id }) => id === name);
    const meant = withId.length > 0 ? withId : nodes.filter(({ origin }) => origin.id === name || origin.name === name);
    if (meant.length > 0) return meant;
    const known = nodes.flatMap(({ id, origin }) => [id, origin.name ?? id]);
    throw new InputError(`There is no transition "${name}" for ${option}.${didYouMean(name, known)}`, {
      element: name,
    });
  });
}

/** What the options and the model ask. A coloured transition counts as one, whatever its binding. */
export function fairnessOf(net: Net, { weakFair, strongFair }: FairnessOptions): Fairness[] {
  const asked = (kind: Fairness["kind"], names: readonly string[] | boolean = false): Fairness[] => {
    const nodes =
      names === true ? drawnNodes(net, "transitions") : transitionsNamed(net, names || [], `--${kind}-fair`);
    return nodes.map(({ members }) => ({ kind, labels: members }));
  };
  const declared = net.transitions.flatMap(({ fairness }, index) =>
    fairness ? [{ kind: fairness, labels: [index] }] : [],
  );
  return [...declared, ...asked("weak", weakFair), ...asked("strong", strongFair)];
}
