import { lists } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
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
export function eventsNamed({ events }: History, name: string, budget: Budget): number[] {
  if (/^\d+$/.test(name) && Number(name) < events.length) return [Number(name)];
  const [exact, partial] = lists(2);
  const lowered = /^\d*$/.test(name) ? undefined : name.toLowerCase();
  events.forEach(({ says, label }, event) => {
    budget.check();
    if (says === name || says === `"${name}"` || label === name) exact.push(event);
    else if (lowered && exact.length === 0 && `${label}\n${says ?? ""}`.toLowerCase().includes(lowered))
      partial.push(event);
  });
  const found = exact.length > 0 ? exact : partial;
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
  const latest = (test: (event: TrackedEvent, index: number) => boolean): number[] => {
    const found: number[] = [];
    for (let event = symptom - 1; event >= 0 && found.length < MOST_OF_A_KIND; event--)
      if (isPast[event] && test(events[event], event) && !events[event].isMinor) found.push(event);
    return found;
  };
  const isSource = new Uint8Array(events.length);
  const isDirect = new Uint8Array(events.length);
  for (let event = symptom; event >= 0; event--) {
    if (!isPast[event]) continue;
    for (const source of events[event].sources) isSource[source] = 1;
    if (event === symptom || (isDirect[event] && events[event].isMinor))
      for (const cause of events[event].causes) isDirect[cause] = 1;
  }
  const isAfterRace = new Uint8Array(events.length);
  const hasRacing = (earlier: readonly number[]): boolean => earlier.some((event) => isAfterRace[event]);
  for (let event = 0; event < symptom; event++)
    isAfterRace[event] = Number(racing.has(event) || hasRacing(events[event].causes));

  const suppliers = latest((_, event) => isSource[event] === 1);
  const cause = [...racing, ...latest(({ alternatives }) => alternatives.length > 0)].filter(
    (event) => event !== symptom,
  );
  const origin = suppliers.length + cause.length > 0 ? suppliers : latest(({ causes }) => causes.length === 0);
  const milestone = [
    ...latest(({ sources }) => sources.some((source) => racing.has(source) || suppliers.includes(source))),
    ...latest(({ causes, weakCauses }) => hasRacing(weakCauses) && !hasRacing(causes)),
    ...latest((_, event) => isDirect[event] === 1),
  ];

  // Programs fork and join at every operand, so those forks and joins are no milestones.
  const cast = new Set([...cause, ...origin, ...milestone, symptom]);
  const path = outlineOf(history, (event) => cast.has(event), Math.max(...cast) + 1);
  const among = (chosen: readonly number[]): number[] => chosen.map((event) => path.kept.indexOf(event));
  const casting = {
    cause: among(cause),
    origin: among(origin),
    symptom: among([symptom]),
    milestone: among(milestone),
  };
  return essentialSteps(path, casting).map((step) => {
    const { label, instead } = path.events[step.event];
    return { ...step, name: label, event: path.kept[step.event], ...(instead?.length && { instead }) };
  });
}
