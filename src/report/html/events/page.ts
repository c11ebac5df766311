import type { Budget } from "../../../core/budget.js";
import type { History } from "../../../core/history.js";
import { counted, grouped, shortened } from "../../../core/wording.js";
import { outlineOf, type Outline } from "../../../explain/causality/outline.js";
import { preemptionsIn } from "../../../explain/causality/preemption.js";
import type { ReportedRace, RunResult, Why } from "../../../run/result.js";
import { describeConflict, describeOtherOrder, describeWhole } from "../../../run/wording.js";
import { board, type Scene } from "../board.js";
import { eventKey, selectable, type Highlight } from "../marks.js";
import { abridged, embedded, markup, type Content } from "../markup.js";
import { orderPane, type OrderNode } from "../order-picture.js";
import { renderPage } from "../page.js";
import { lineKey, sourceListing } from "../source-listing.js";
import script from "./past.client.generated.js";
import type { Past } from "./past.js";
import style from "./style.generated.js";

const MOST_DRAWN = 300;
const MOST_LISTED = 30;
const LONGEST_LABEL = 100;

const RACE = { mark: "fault", word: "✕ race", meaning: "an access that races with another" } as const;

function endOf(events: Iterable<number>): number {
  return [...events].reduce((end, event) => Math.max(end, event + 1), 0);
}

/** The event structure of a run beside its source. `history` has the result's events. */
export async function runPage(result: RunResult, history: History, source: string, budget: Budget): Promise<string> {
  const { model, races, why, outcomes, notes, stoppedBy } = result;
  const major = [...history.events.keys()].filter((event) => !history.events[event].isMinor);
  const named = [
    ...races.slice(0, MOST_LISTED).flatMap((race) => race.events),
    ...(why?.steps.slice(-MOST_DRAWN).map(({ event }) => event) ?? []),
  ];
  const drawn = new Set([...major.slice(0, MOST_DRAWN), ...named]);
  const outline = outlineOf(history, (event) => drawn.has(event), endOf(drawn));
  const scenes = [
    ...(why ? [await whyScene(result, why, history, budget)] : []),
    await structureScene(result, outline, major.length, budget),
  ];
  const { events, kept } = outline;
  const past: Past = Object.fromEntries(
    events.map(({ causes, origin: { line } }, index) => [
      eventKey(kept[index]),
      { causes: causes.map((cause) => eventKey(kept[cause])), line: line === undefined ? undefined : lineKey(line) },
    ]),
  );
  const picture = sourceListing({
    text: source,
    linked: events.flatMap(({ origin }) => origin.line ?? []),
    highlights: scenes[0].highlights,
  });
  return renderPage({
    subject: model,
    verdict: races.length > 0 ? "violated" : stoppedBy ? "unknown" : "holds",
    headline: runSummary(result),
    body: markup`${board({ title: "Source", picture }, scenes)}<div class="pasts">${embedded(past)}</div>${endings(result)}`.needing(
      script,
      style,
    ),
    notes,
    facts: [counted(history.events.length, "event"), ...(outcomes ? [counted(outcomes.length, "outcome")] : [])],
  });
}

export function runSummary({ races, stoppedBy }: RunResult): string {
  const changing = races.filter(({ changesOutcome }) => changesOutcome).length;
  if (races.length === 0) return stoppedBy ? "The run was cut short." : "The run has no race.";
  const part = changing === races.length ? (changing === 1 ? "it" : "each") : `${grouped(changing)} of them`;
  return `The run has ${counted(races.length, "race")}${changing > 0 ? `, and the outcome hangs on ${part}` : ""}.`;
}

function raceList(result: RunResult, races: readonly ReportedRace[]): Content {
  const items = races.slice(0, MOST_LISTED).map((race) => {
    const [first, second] = race.events.map(
      (event, side) => markup`<span${selectable(eventKey(event))}><bdi>${race.accesses[side].label}</bdi></span>`,
    );
    return markup`<li><b><bdi>${race.resource}</bdi></b>: ${first} and ${second}. ${describeOtherOrder(race, result)}</li>`;
  });
  return items.length > 0 && markup`<ul class="races">${items}</ul>`;
}

function placeOf(event: number, line: number | undefined): string {
  return line === undefined ? `#${event}` : `#${event}, line ${line}`;
}

function nodesOf(outline: Outline, lookOf: (event: number) => Pick<OrderNode, "mark" | "word">): OrderNode[] {
  const preemptionsOf = preemptionsIn(outline);
  return outline.events.map(({ label, causes, origin }, index) => {
    const event = outline.kept[index];
    return {
      label: shortened(label, LONGEST_LABEL),
      key: eventKey(event),
      after: causes,
      weaklyAfter: preemptionsOf(index),
      note: placeOf(event, origin.line),
      ...lookOf(event),
    };
  });
}

async function whyScene(result: RunResult, why: Why, history: History, budget: Budget): Promise<Scene> {
  const roles = new Map(why.steps.map(({ event, role }) => [event, role]));
  const path = outlineOf(history, (event) => roles.has(event), endOf(roles.keys()));
  const nodes = nodesOf(path, (event) => ({ mark: roles.get(event) }));
  const marked = why.steps.toSorted((a, b) => Number(a.role === "milestone") - Number(b.role === "milestone"));
  return {
    title: "Root causes",
    story: markup`<h2>Why <bdi>${why.label}</bdi></h2>${raceList(
      result,
      why.races.map((race) => result.races[race]),
    )}`,
    highlights: marked.flatMap(({ line, role }): Highlight[] =>
      line === undefined ? [] : [{ key: lineKey(line), mark: role, meaning: MEANINGS[role] }],
    ),
    side: await orderPane({ title: "Essential path", nodes }, budget),
  };
}

const MEANINGS = {
  cause: "a race or a choice that leads to it",
  origin: "where its values come from",
  symptom: "the event in question",
  milestone: "links the other steps",
};

async function structureScene(result: RunResult, outline: Outline, total: number, budget: Budget): Promise<Scene> {
  const racing = new Set(result.races.flatMap((race) => race.events));
  const nodes = nodesOf(outline, (event) => (racing.has(event) ? { mark: RACE.mark, word: RACE.word } : {}));
  const part =
    total > MOST_DRAWN && ` Of the ${grouped(total)} events, the first ${MOST_DRAWN} are drawn, and those that race.`;
  const lines = result.races.flatMap(({ accesses }) => accesses.flatMap(({ line }) => line ?? []));
  return {
    title: "Event structure",
    story: markup`<h2>Causes and races</h2><p>A solid arrow leads from a cause, and a dashed one to an event that would have preempted it.<span class="scripted"> Select an event to light up its past.</span>${part}</p>${raceList(result, result.races)}`,
    highlights: lines.map((line) => ({ key: lineKey(line), ...RACE })),
    side: await orderPane({ title: "Events", nodes }, budget),
  };
}

function section(title: string, items: readonly string[]): Content {
  const shown = abridged(items, MOST_LISTED, (item) => markup`<bdi>${item}</bdi>`);
  return shown && markup`<section class="endings"><h2>${title}</h2><ol>${shown}</ol></section>`;
}

function endings({ lines, outcomes = [], conflicts = [] }: RunResult): Content {
  return [
    section("Output", lines),
    section("Outcomes", outcomes.map(describeWhole)),
    section("Where the runs part", conflicts.map(describeConflict)),
  ];
}
