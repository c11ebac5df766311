import { indicesWhere } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { History, TrackedEvent } from "../../core/history.js";
import { counted } from "../../core/wording.js";
import { essentialSteps } from "../essential-path.js";
import type { EssentialStep } from "../explanation.js";
import { outlineOf } from "./outline.js";
import type { Race } from "./races.js";

/** Of each kind of cause, the path has at most so many, the latest. */
const MOST_OF_A_KIND = 6;
/** Labels among which a misspelt one is looked for. */
const MOST_SUGGESTED = 5_000;

/** The events that a number, a label, a line of output or a part of a label names. There is one at least. */
export function eventsNamed({ events }: History, name: string): number[] {
  if (/^\d+$/.test(name) && Number(name) < events.length) return [Number(name)];
  const isExact = ({ says, label }: TrackedEvent): boolean => says === name || says === `"${name}"` || label === name;
  let found = indicesWhere(events, isExact);
  const lowered = name.toLowerCase();
  const isPart = ({ says, label }: TrackedEvent): boolean => `${label}\n${says ?? ""}`.toLowerCase().includes(lowered);
  if (found.length === 0 && !/^\d*$/.test(name)) found = indicesWhere(events, isPart);
  if (found.length > 0)
    return found.some((event) => !events[event].isMinor) ? found.filter((event) => !events[event].isMinor) : found;
  const words = events.slice(0, MOST_SUGGESTED).flatMap(({ label }) => label.match(/[\p{L}\p{N}_]+/gu) ?? []);
  const hint =
    didYouMean(name, new Set(words)) ||
    ` It has ${counted(events.length, "event")}, numbered from 0; --events lists them.`;
  throw new InputError(`The run has no event "${name}".${hint}`, { element: name });
}

/** Flags the event and its causes, direct or not. */
export function causalPast({ events }: History, event: number): Uint8Array {
  const past = new Uint8Array(events.length);
  past[event] = 1;
  for (let each = event; each >= 0; each--) if (past[each]) for (const cause of events[each].causes) past[cause] = 1;
  return past;
}

/**
 * The essential path to an event. Its causes are what could have gone otherwise: the `races` that touch its past, and
 * the choices in it. Its origins are the events whose values reached it through a resource, or else those that began it.
 */
export function rootCauses(history: History, symptom: number, races: readonly Race[]): EssentialStep[] {
  const { events } = history;
  const isPast = causalPast(history, symptom);
  const racing = new Set(races.slice(-MOST_OF_A_KIND).flatMap((race) => race.events));
  const keeps = (event: number): boolean =>
    event === symptom || racing.has(event) || (isPast[event] === 1 && !events[event].isMinor);
  const outline = outlineOf(history, keeps, Math.max(symptom, ...racing) + 1);
  const { kept } = outline;
  const last = kept.indexOf(symptom);
  const latest = (test: (event: TrackedEvent, index: number) => boolean): number[] =>
    indicesWhere(
      outline.events,
      (event, index) => index !== last && isPast[kept[index]] === 1 && test(event, index),
    ).slice(-MOST_OF_A_KIND);

  const passedOn = new Set(outline.events.flatMap(({ sources }) => sources));
  const suppliers = latest((_, index) => passedOn.has(index));
  const cause = [
    ...indicesWhere(kept, (event) => racing.has(event) && event !== symptom),
    ...latest(({ alternatives }) => alternatives.length > 0),
  ];
  const origin = suppliers.length + cause.length > 0 ? suppliers : latest(({ causes }) => causes.length === 0);
  const readers = latest(({ sources }) =>
    sources.some((source) => racing.has(kept[source]) || suppliers.includes(source)),
  );
  const preempting = latest(({ weakCauses }) => weakCauses.some((earlier) => racing.has(kept[earlier])));
  const milestone = [...readers, ...preempting, ...outline.events[last].causes.slice(-MOST_OF_A_KIND)];

  // Programs fork and join at every operand, so those forks and joins are no milestones.
  const cast = new Set([...cause, ...origin, ...milestone, last]);
  const path = outlineOf(outline, (event) => cast.has(event));
  const among = (chosen: readonly number[]): number[] => chosen.map((event) => path.kept.indexOf(event));
  const casting = { cause: among(cause), origin: among(origin), symptom: among([last]), milestone: among(milestone) };
  return essentialSteps(path, casting).map((step) => {
    const { label, instead } = path.events[step.event];
    return { ...step, name: label, event: kept[path.kept[step.event]], ...(instead?.length && { instead }) };
  });
}
