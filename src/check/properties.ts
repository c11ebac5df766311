import { completionOf, endPlaces, isProcess, sourcePlaces, type Completion } from "../net/workflow.js";
import { canGrow } from "../net/pump.js";
import type { Structure } from "../net/structure.js";
import { isUnfolded } from "../net/symmetric/folding.js";
import type { NetSpace } from "../query/net-space.js";
import { decideColouredSafeness } from "./coloured-safeness.js";
import { proved, searchProof, type Decision } from "./decision.js";
import { findFaults, findFaultsQuickly } from "./find-faults.js";
import { decideQuasiLiveness } from "./quasi-liveness.js";
import { decideSoundness } from "./soundness.js";
import type { Concerns } from "./survey.js";

export interface PropertyOptions {
  /** For `noninterference`, the ids or names of the secret transitions. All others can be observed. */
  readonly high?: readonly string[];
}

const DECIDERS = {
  soundness: (space: NetSpace) => decideSoundness(space, requiredCompletion(space.structure)),
  deadlock: decideDeadlockFreedom,
  safe: (space: NetSpace) =>
    isUnfolded(space.net)
      ? decideColouredSafeness(space, space.net.folding.places)
      : decideConcern(space, { overfills: true }),
  bounded: decideBoundedness,
  "quasi-live": decideQuasiLiveness,
  live: async (space: NetSpace) => (await import("./temporal/home.js")).decideLiveness(space),
  reversible: async (space: NetSpace) => (await import("./temporal/home.js")).decideReversibility(space),
  noninterference: async (space: NetSpace, { high }: PropertyOptions) =>
    (await import("./temporal/noninterference.js")).decideNoninterference(space, high),
} satisfies Record<string, (space: NetSpace, options: PropertyOptions) => Promise<Decision>>;

export type Property = keyof typeof DECIDERS;
export const PROPERTIES = Object.keys(DECIDERS) as Property[];

export function decideProperty(space: NetSpace, property: Property, options: PropertyOptions = {}): Promise<Decision> {
  return DECIDERS[property](space, options);
}

export function defaultProperty(structure: Structure): Property {
  return isProcess(structure) ? "soundness" : "deadlock";
}

/** The markings in which the net may properly stop. A net that is no case running from a source to an end has none. */
export function properEnds(structure: Structure): Completion | undefined {
  const { net } = structure;
  const isCase =
    sourcePlaces(structure).some((place) => net.places[place].tokens > 0) && endPlaces(structure).length > 0;
  return isCase || net.finalMarkings.length > 0 ? completionOf(structure) : undefined;
}

/** As `properEnds`, but a case that reaches its one end too often has still ended, and is not stuck. */
export function deadlockFreeEnds(structure: Structure): Completion | undefined {
  const completion = properEnds(structure);
  if (completion?.by !== "marking" || structure.net.finalMarkings.length > 0) return completion;
  const ends = new Set(endPlaces(structure));
  const hasResources = completion.markings[0].some((tokens, place) => tokens > 0 && !ends.has(place));
  return hasResources ? completion : { by: "ends", ends };
}

export function requiredCompletion(structure: Structure): Completion {
  if (structure.net.finalMarkings.length > 0 || endPlaces(structure).length > 0) return completionOf(structure);
  // With no end at all, the net is unsound, and its faults show where it stops or cycles instead.
  return { by: "ends", ends: new Set() };
}

/** A quick search first, and then the portfolio, which knows nothing of queues. */
async function decideConcern(space: NetSpace, concerns: Concerns): Promise<Decision> {
  const mayHandOver = space.reduces && space.net.places.every(({ room }) => room === undefined);
  const quick = await (mayHandOver ? findFaultsQuickly : findFaults)(space, concerns);
  if (quick.verdict === "holds") return proved(searchProof(space.reduces));
  if (quick.verdict === "violated" || !mayHandOver) return quick;
  const { findFaultsByPortfolio } = await import("./portfolio.js");
  return findFaultsByPortfolio(space, concerns);
}

async function decideDeadlockFreedom(space: NetSpace): Promise<Decision> {
  const neverStops = space.structure.rules.some(({ inputs, limits }) => inputs.length === 0 && limits.length === 0);
  if (neverStops) return proved(["structure"]);
  return decideConcern(space, { deadEnds: true, completion: deadlockFreeEnds(space.structure) });
}

async function decideBoundedness(space: NetSpace): Promise<Decision> {
  return canGrow(space.structure) ? decideConcern(space, { pumps: true }) : proved(["structure"]);
}
