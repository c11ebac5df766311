import type { Fault } from "../explain/fault.js";
import { indicesWhere } from "../core/arrays.js";
import { counted, listed, quoted } from "../core/wording.js";
import { hasCycle } from "../net/flow.js";
import { placeName, quotedPlaces } from "../net/names.js";
import type { Marking } from "../net/net.js";
import type { Structure } from "../net/structure.js";
import {
  completionOf,
  endPlaces,
  hasTokens,
  sourcePlaces,
  workflowObstacles,
  type Completion,
} from "../net/workflow.js";
import type { Finding } from "./finding.js";
import { deadlockFreeEnds, type Property } from "./properties.js";

/** More obstacles than this, and the net was hardly meant as a workflow net. */
const NEARLY_A_WORKFLOW = 3;

/** What the check of `structure` took for granted. `addedTokens` says that the file had none. */
export function assumptions(
  structure: Structure,
  property: Property | undefined,
  isChosen: boolean,
  addedTokens: boolean,
): string[] {
  const notes: string[] = [];
  const sources = sourcePlaces(structure);
  if (addedTokens)
    notes.push(`The file has no tokens, so the check starts with one on ${quotedPlaces(structure, sources)}.`);
  else if (!hasTokens(structure.net)) {
    notes.push(
      `The file has no tokens.${sources.length > 0 ? " --from-source starts with one on each source place." : ""}`,
    );
  }
  if (property === "soundness") notes.push(...completionNote(structure, completionOf(structure)));
  if (property === "deadlock") notes.push(...completionNote(structure, deadlockFreeEnds(structure)));
  const fellBack = property === "deadlock" && !isChosen;
  if (property !== "soundness" && !fellBack) return notes;

  const obstacles = workflowObstacles(structure);
  const isNear = sources.length + endPlaces(structure).length > 0 && obstacles.length <= NEARLY_A_WORKFLOW;
  if (fellBack && !isNear) notes.push("This is not a workflow net, so it was checked for deadlocks.");
  else if (fellBack) {
    notes.push(
      `This is not a workflow net: ${obstacles.join("; ")}. It was checked for deadlocks; --property soundness decides soundness all the same.`,
    );
  } else if (obstacles.length > 0) notes.push(`Strictly this is not a workflow net: ${obstacles.join("; ")}.`);
  return notes;
}

/** "Always" and "whatever is decided" speak of fair runs, which matters only in a net with loops. */
export function fairnessNote(
  structure: Structure,
  explained: readonly { readonly finding: Finding; readonly fault?: Fault }[],
): string[] {
  const claimed = explained.find(({ finding }) => finding.explanation?.forced && finding.witness!.length > 0);
  if (claimed === undefined || !hasCycle(structure)) return [];
  return claimed.fault?.kind === "behaviour"
    ? ["The explanation assumes that a step which is possible again and again is taken in the end."]
    : ["Runs are taken to be fair: a loop that can be left is left, sooner or later."];
}

function completionNote(structure: Structure, completion: Completion | undefined): string[] {
  if (completion === undefined) return [];
  if (completion.by === "marking") {
    const source = structure.net.finalMarkings.length > 0 ? ", as the file declares" : "";
    return [
      `A case is complete with exactly ${listed(
        completion.markings.map((final) => describeMarking(structure, final)),
        "or with",
      )}${source}.`,
    ];
  }
  const ends = endPlaces(structure);
  if (ends.length === 0) return [];
  if (ends.length === 1) return [`A case is complete when it has tokens on ${quotedPlaces(structure, ends)} only.`];
  return [
    `The net has ${ends.length} end places. A case is complete when it has tokens on end places only; it need not reach them all.`,
  ];
}

export function describeMarking(structure: Structure, marking: Marking): string {
  const marked = indicesWhere(marking, (tokens) => tokens > 0);
  if (marked.length === 0) return "no token";
  return listed(marked.map((place) => `${counted(marking[place], "token")} on ${quoted(placeName(structure, place))}`));
}
