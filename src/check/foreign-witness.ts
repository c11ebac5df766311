import { InputError } from "../core/errors.js";
import { listed } from "../core/wording.js";
import type { Fault } from "../explain/fault.js";
import { waitOf } from "../explain/locate.js";
import { exactly, type Formula } from "../logic/formula.js";
import { quotedPlaces, quotedTransitions } from "../net/names.js";
import type { Marking } from "../net/net.js";
import { satisfies } from "../net/predicate.js";
import { findPump } from "../net/pump.js";
import { fire, isDead, isEnabled, replay } from "../net/structure.js";
import { coveredFinal, type Completion } from "../net/workflow.js";
import { withoutBranchCycles } from "../query/cycles.js";
import { NetSpace } from "../query/net-space.js";
import { deadMarkingGoal, predicateGoal, reach, SHORTEST_WITHIN } from "../query/reach.js";
import { faultsOfDeadEnd, finalTest } from "./dead-ends.js";
import type { Decision } from "./decision.js";
import { findFaults } from "./find-faults.js";
import { deadlockFreeEnds, properEnds, type Property } from "./properties.js";
import { asReachability } from "../logic/reachability.js";
import { claimOf } from "./reachability.js";
import { mustBeSafe, soundnessConcerns } from "./soundness.js";
import { fairnessOf, type FairnessOptions } from "./temporal/fairness.js";

export interface ForeignWitness {
  readonly file: string;
  readonly steps: readonly { readonly transition: number; readonly line: number }[];
  readonly loop?: number;
}

const SHOWN_BY_A_PATH: readonly Property[] = ["soundness", "deadlock", "safe", "bounded"];

/** Tells what another tool's witness shows: the formula's goal if one is given, else the fault in which it ends. */
export async function judgeWitness(
  space: NetSpace,
  witness: ForeignWitness,
  asked: Formula | Property | undefined,
  options: FairnessOptions = {},
): Promise<Decision> {
  if (typeof asked === "string" && !SHOWN_BY_A_PATH.includes(asked))
    throw new InputError(`A witness can be explained for ${listed(SHOWN_BY_A_PATH, "or")}, but not for "${asked}".`);
  const reached = follow(space, witness);
  const given = witness.steps.map(({ transition }) => transition);
  const path = withoutBranchCycles(space.structure, given);
  const failure = (message: string): InputError =>
    new InputError(message, { file: witness.file, line: witness.steps.at(-1)?.line });
  if (typeof asked === "object") {
    const question = asReachability(asked);
    if (question === undefined) {
      const { judgeRun } = await import("./temporal/foreign-run.js");
      const decision = judgeRun(space, asked, { path: given, loop: witness.loop }, fairnessOf(space.net, options));
      if (decision === undefined) throw failure("The path is no witness of the formula, and no counterexample to it.");
      return decision;
    }
    const { predicate, isWanted } = question;
    if (!satisfies(space.structure, reached, predicate))
      throw failure("The path ends in a marking that is no witness of the formula.");
    return {
      verdict: isWanted ? "holds" : "violated",
      faults: [{ kind: "goal", path, predicate, claim: claimOf(question) }],
    };
  }
  const fault =
    faultAt(space, path, reached, asked) ??
    (await cycleFault(space, given, witness.loop, asked)) ??
    overfillOnTheWay(space, given, asked);
  if (fault !== undefined) return { verdict: "violated", faults: [fault] };
  if (asked === undefined && given.length === 0)
    throw failure("The file holds no steps. To explain the initial marking, name a --property or a --formula.");
  const ahead = asked === undefined || asked === "soundness" ? await faultAhead(space, path, reached) : undefined;
  if (ahead !== undefined) {
    const note = "After the given path the case can no longer complete. The witness goes on to where that shows.";
    return { verdict: "violated", faults: [ahead], notes: [note] };
  }
  if (asked !== undefined) throw failure(`The path ends in a marking that does not violate the property "${asked}".`);
  return {
    verdict: "holds",
    faults: [{ kind: "goal", path, predicate: exactly(reached), claim: "the given path ends" }],
  };
}

function follow({ structure, initial }: NetSpace, { file, steps }: ForeignWitness): Marking {
  const marking = initial.slice();
  steps.forEach(({ transition, line }, index) => {
    if (isEnabled(structure.rules[transition], marking)) return fire(structure, transition, marking);
    const { missing, blocking } = waitOf(structure, transition, marking);
    const reason =
      missing.length > 0
        ? `too few tokens on ${quotedPlaces(structure, missing)}`
        : `too many tokens on ${quotedPlaces(structure, blocking)}`;
    const element = structure.net.transitions[transition].id;
    const reversed = steps.map((step) => step.transition).reverse();
    const hint = replay(structure, initial, reversed)
      ? " The steps fire in reverse order, in which LoLA writes the witness of a CTL formula; see --backwards."
      : "";
    throw new InputError(
      `Step ${index + 1}, ${quotedTransitions(structure, [transition])}, cannot fire: there are ${reason}.${hint}`,
      { file, line, element },
    );
  });
  return marking;
}

function faultAt(
  space: NetSpace,
  path: readonly number[],
  reached: Marking,
  asked: Property | undefined,
): Fault | undefined {
  const { structure } = space;
  const completion = asked === "deadlock" ? deadlockFreeEnds(structure) : properEnds(structure);
  const asksSoundness = asked === undefined || asked === "soundness";
  const isOverfull = (place: number): boolean => reached[place] > 1;
  const place =
    structure.rules[path.at(-1)!]?.outputs.find((output) => isOverfull(output.place))?.place ??
    reached.findIndex((_, index) => isOverfull(index));
  const wantsSafe =
    asked === "safe" || (asksSoundness && completion !== undefined && mustBeSafe(structure, completion));
  if (wantsSafe && place >= 0) return { kind: "lack-of-synchronization", path, place };
  if (!asksSoundness && asked !== "deadlock") return undefined;
  if (isDead(structure, reached) && !finalTest(completion)(reached))
    return faultsOfDeadEnd(space, completion, reached, path)[0];
  const final = asksSoundness && completion !== undefined ? coveredFinal(completion, reached) : undefined;
  return final && { kind: "improper-completion", path, final };
}

/** Two tokens that met may have parted again before the path ends. */
function overfillOnTheWay(space: NetSpace, path: readonly number[], asked: Property | undefined): Fault | undefined {
  const { structure } = space;
  const marking = space.initial.slice();
  const last = path.findIndex((transition) => {
    fire(structure, transition, marking);
    return structure.rules[transition].outputs.some(({ place }) => marking[place] > 1);
  });
  return last < 0 ? undefined : faultAt(space, withoutBranchCycles(structure, path.slice(0, last + 1)), marking, asked);
}

/** A path that ends in a cycle shows a fault if the cycle adds tokens, or if no final marking can follow it. */
async function cycleFault(
  space: NetSpace,
  path: readonly number[],
  loop: number | undefined,
  asked: Property | undefined,
): Promise<Fault | undefined> {
  const { structure, initial } = space;
  if (asked === "safe" || asked === "deadlock") return undefined;
  const completion = properEnds(structure);
  const mayBePump = asked === "bounded" || loop !== undefined || completion !== undefined;
  const pump = mayBePump ? findPump(structure, path) : undefined;
  if (pump !== undefined) return { kind: "unbounded", path, ...pump };
  if (loop === undefined || loop >= path.length || completion === undefined || asked === "bounded") return undefined;
  const start = replay(structure, initial, path.slice(0, loop))!;
  if (!satisfies(structure, replay(structure, start, path.slice(loop))!, exactly(start))) return undefined;
  return (await isDoomed(space, completion, start)) ? { kind: "livelock", path, loop } : undefined;
}

/** A counterexample to "a final marking stays reachable" stops as soon as it is not, before anything shows. */
async function faultAhead(space: NetSpace, path: readonly number[], reached: Marking): Promise<Fault | undefined> {
  const { net, structure } = space;
  const completion = properEnds(structure);
  if (completion === undefined || !(await isDoomed(space, completion, reached))) return undefined;
  const places = net.places.map((place, index) => ({ ...place, tokens: reached[index] }));
  const rest = new NetSpace({ ...net, places }, space.budget, space.reduces);
  const fault = (await findFaults(rest, soundnessConcerns(structure, completion), SHORTEST_WITHIN)).faults.at(0);
  return (
    fault && { ...fault, path: [...path, ...fault.path], ...("loop" in fault && { loop: path.length + fault.loop }) }
  );
}

/** Whether it is certain that no final marking can follow. */
async function isDoomed(space: NetSpace, completion: Completion, from: Marking): Promise<boolean> {
  const ending =
    completion.by === "marking"
      ? predicateGoal(space, { op: "or", operands: completion.markings.map(exactly) })
      : deadMarkingGoal(space, finalTest(completion));
  return (await reach(space, ending, SHORTEST_WITHIN, from)) === "unreachable";
}
