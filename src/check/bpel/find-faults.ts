import { withinBudget, type Budget, type OutOfBudget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Fault } from "../../explain/fault.js";
import type { BpelModel } from "../../formats/bpel/model.js";
import { condensed } from "../../process/bpel/condense.js";
import { controlNet } from "../../process/bpel/control.js";
import { faultKey } from "../../process/bpel/faults.js";
import { Sampling } from "./sampling.js";
import { BpelSpace } from "./space.js";
import { mishapFault, Survey } from "./survey.js";

/** What a search may spend, in tokens of its states, before runs are sampled; and what the condensed process may. */
const TOKENS_AT_FIRST = 50_000;
const TOKENS_WHEN_CONDENSED = 10_000_000;
/** Preparing the search of a larger net costs more than sampling it. */
const LARGE_NET = 5_000;

export interface FoundFaults {
  /** A `goal` here is a step with a `mishap`, and its path ends with that step. */
  readonly faults: readonly Fault[];
  /** Activities that were not seen to start. Some of them may be able to. */
  readonly idle: readonly Origin[];
  /** Why there may be further faults. */
  readonly stopped?: OutOfBudget;
}

/**
 * Every kind of fault of a process. If the search turns out large, the condensed process tells which faults are
 * possible at most. The search goes on only if sampled runs of the whole process do not show them all.
 */
export async function findFaults(model: BpelModel, space: BpelSpace): Promise<FoundFaults> {
  const activities = model.bpel.activities.map(({ origin }) => origin);
  const survey = new Survey(space);
  const sampling = new Sampling(space);
  const idle = (): Origin[] => activities.filter((each) => !survey.hasStarted(each) && !sampling.hasStarted(each));
  if (await survey.advance(firstEffort(space))) return { faults: survey.faults(), idle: idle() };
  const isSettled = await withinBudget(async () => {
    const possible = await possibleMishaps(model, space.budget);
    const hasAll = (): boolean => {
      const shown = new Set(sampling.mishaps.map((transition) => mishapKey(space, transition)));
      return possible?.every((key) => shown.has(key)) ?? false;
    };
    if (possible) await sampling.until(hasAll);
    // An activity that this leaves idle needs the larger net in which data can fail.
    if (possible) await sampling.whileGaining(() => idle().length);
    if (possible?.length !== 0) await sampling.aWhile();
    return hasAll();
  });
  const isComplete = isSettled !== true && (await survey.advance());
  const sampled = isComplete ? [] : sampling.mishaps.map((transition) => mishapFault(sampling.witnessOf(transition)));
  return { faults: [...survey.faults(), ...sampled], idle: idle(), stopped: survey.stopped };
}

/** Those of the activities that start in no run. Throws `OutOfBudget`. */
export async function neverStarting(space: BpelSpace, activities: readonly Origin[]): Promise<Origin[]> {
  const sought = activities.filter((origin) => space.control.entries.get(origin)?.length);
  const sampling = new Sampling(space);
  let survey = new Survey(space, sought);
  const started = new Set<Origin>();
  const left = (): Origin[] => {
    for (const origin of sought) if (survey.hasStarted(origin) || sampling.hasStarted(origin)) started.add(origin);
    return sought.filter((origin) => !started.has(origin));
  };
  if (!(await survey.advance(firstEffort(space)))) {
    await sampling.until(() => left().length === 0);
    survey = new Survey(space, left());
    if (!(await survey.advance())) throw survey.stopped!;
  }
  left();
  return activities.filter((origin) => !started.has(origin));
}

/** The keys of all mishaps that the process can have, and perhaps others. Undefined if it may also get stuck. */
export async function possibleMishaps({ bpel, documents }: BpelModel, budget: Budget): Promise<string[] | undefined> {
  const process = condensed(bpel, documents.dialect === "2.0", budget);
  if (!process) return undefined;
  const space = new BpelSpace(controlNet(process, budget), budget);
  const survey = new Survey(space);
  if (!(await survey.advance(TOKENS_WHEN_CONDENSED))) return undefined;
  const faults = survey.faults();
  return faults.every(({ kind }) => kind === "goal")
    ? faults.map(({ path }) => mishapKey(space, path.at(-1)!))
    : undefined;
}

/** The same in every net of a process. */
export function mishapKey(space: BpelSpace, transition: number): string {
  const mishap = space.step(transition)!.mishap!;
  const { id, name } = space.net.transitions[transition].origin;
  const detail =
    "fault" in mishap
      ? faultKey(mishap.fault)
      : "slot" in mishap
        ? mishap.slot.partnerLink.name
        : mishap.inbounds[1].origin.id;
  return JSON.stringify([mishap.kind, id, name, detail]);
}

function firstEffort({ reduces, net }: BpelSpace): number {
  if (!reduces) return Infinity;
  return net.transitions.length > LARGE_NET ? 0 : TOKENS_AT_FIRST;
}
