import { indicesWhere, unique } from "../core/arrays.js";
import { displayName } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import type { Casting } from "../explain/essential-path.js";
import { isFinished } from "./composition.js";
import type { Question } from "./properties/questions.js";
import type { ComposeFinding } from "./result.js";
import type { Story } from "./story.js";
import type { Fault } from "./survey.js";
import type { Extreme } from "./time/measure.js";
import { showSeconds } from "./time/wording.js";

/** What a run shows, in words and by the events that make it plain. */
export interface Account extends Omit<Casting, "cause"> {
  readonly kind: ComposeFinding["kind"];
  readonly message: string;
  /** Transitions. The first is where it shows. */
  readonly involved: readonly number[];
  /** The transitions that cannot fire at its end. */
  readonly blocked?: readonly number[];
  /** How long a step takes is among the causes. */
  readonly isTimed?: boolean;
}

/** Parties whose plight a sentence tells. */
const MOST_TOLD = 4;

export function accountOfFault(story: Story, { kind, culprits, loop }: Fault): Account {
  const { composition, moments, space } = story;
  const { duties, parties, messages } = composition;
  const transitionsOf = (events: readonly number[]): number[] =>
    unique(events.map((event) => moments[event].transition));
  if (kind === "deadlock") return accountOfDeadlock(story, culprits);
  if (kind === "orphan-message") {
    const sends = story.unread.flat().filter((event) => culprits.includes(duties[moments[event].transition].sends!));
    const { from, to } = messages[duties[moments[sends[0]].transition].sends!];
    const why = isFinished(parties[to], story.marking) ? "has ended" : "goes on without it";
    const letter = quoted(story.showLetter(moments[sends[0]].firing.letter!));
    const others = sends.length > 1 ? `; ${sends.length - 1} more ${sends.length > 2 ? "are" : "is"} left too` : "";
    const message = `${letter} from ${parties[from].name} is never received, since ${parties[to].name} ${why}${others}`;
    return {
      kind,
      message,
      involved: transitionsOf(sends),
      symptom: sends.slice(0, 1),
      milestone: [...sends.slice(1, MOST_TOLD), ...story.lastOf(to)],
    };
  }
  if (kind === "lack-of-synchronization") {
    const [place] = culprits;
    const arrivals = story.eventsOf(space.structure.producers[place]).slice(-2);
    const flow = quoted(displayName(composition.net.skeleton.places[place].origin));
    const message = `${story.partyOf(moments.at(-1)!.transition)} can have two tokens on ${flow}`;
    return {
      kind,
      message,
      involved: transitionsOf(arrivals.toReversed()),
      symptom: arrivals.slice(-1),
      milestone: arrivals,
    };
  }
  const cycle = [...moments.keys()].slice(loop ?? moments.length);
  if (kind === "unbounded-queue") {
    const sends = cycle.filter((event) => {
      const { transition } = moments[event];
      return duties[transition].sends !== undefined && space.queues.usedBy[transition] === culprits[0];
    });
    const involved = transitionsOf(sends);
    const { from, to } = messages[duties[involved[0]].sends!];
    const names = listed(unique(involved.map((transition) => quoted(messages[duties[transition].sends!].name))));
    const message = `${parties[from].name} can send ${names} again and again, faster than ${parties[to].name} receives`;
    return { kind, message, involved, symptom: sends.slice(-1), milestone: sends };
  }
  if (kind === "livelock") {
    const movers = unique(culprits.map((transition) => duties[transition].party));
    const known = cycle.filter((event) => !composition.net.skeleton.transitions[moments[event].transition].silent);
    const shown = known.length > 0 ? known : cycle;
    const names = listed(movers.map((party) => parties[party].name));
    const message = `${names} ${movers.length > 1 ? "repeat" : "repeats"} ${quoted(story.wordsOf(moments[shown.at(-1)!].transition))} in a loop that cannot be left`;
    return {
      kind,
      message,
      involved: transitionsOf(shown.toReversed()),
      symptom: shown.slice(-1),
      milestone: shown.slice(0, 1),
    };
  }
  const [failing] = culprits;
  const message = `${story.partyOf(failing)} ${duties[failing].fails!.words}`;
  return {
    kind,
    message,
    involved: culprits,
    symptom: [moments.length - 1],
    milestone: story.lastOf(duties[failing].party),
  };
}

function accountOfDeadlock(story: Story, places: readonly number[]): Account {
  const { composition, space } = story;
  const { duties, parties } = composition;
  const blocked = story.waitingAt(places);
  const held = new Set(places);
  const stuck = indicesWhere(parties, (party) => party.places.some((place) => held.has(place)));
  const ownOf = (party: number): number[] => blocked.filter((transition) => duties[transition].party === party);
  const heldBack = blocked.filter((transition) => space.queues.holdsBack(transition, story.values));
  const holders = new Set(heldBack.map((transition) => duties[transition].party));
  stuck.sort((a, b) => Number(holders.has(b)) - Number(holders.has(a)));
  const told = stuck.slice(0, MOST_TOLD);
  const plights = told.map((party) => `${parties[party].name} ${plightOf(story, ownOf(party))}`);
  if (stuck.length > told.length) plights.push(`${stuck.length - told.length} more wait too`);
  const awaited = ownOf(stuck[0]).flatMap(
    (transition) => composition.messages[duties[transition].receives ?? -1]?.from ?? [],
  );
  const inTheWay = heldBack.flatMap((transition) => story.unread[space.queues.usedBy[transition]].slice(0, 1));
  const involved = stuck.flatMap(ownOf);
  return {
    kind: "deadlock",
    message: plights.join("; "),
    involved: involved.length > 0 ? involved : places.flatMap((place) => space.structure.consumers[place]),
    blocked: involved,
    origin: inTheWay.slice(0, 1),
    symptom: story.lastOf(stuck[0]),
    milestone: [
      ...[...told.slice(1), ...awaited].flatMap((party) => story.lastOf(party)),
      ...story.unread.flat().slice(0, MOST_TOLD),
    ],
  };
}

/** Why none of a party's steps can happen. */
function plightOf(story: Story, waiting: readonly number[]): string {
  const { duties, messages, parties } = story.composition;
  const { queues } = story.space;
  const held = waiting.find((transition) => queues.holdsBack(transition, story.values));
  if (held !== undefined) {
    const { sends, receives } = duties[held];
    const { name, from, to } = messages[sends ?? receives!];
    const letters = queues.lettersIn(queues.usedBy[held], story.values).map((letter) => {
      const other = messages[queues.messageOf(letter)];
      const whose =
        other.from !== from
          ? ` from ${parties[other.from].name}`
          : other.to !== to
            ? ` to ${parties[other.to].name}`
            : "";
      return quoted(story.showLetter(letter)) + (other.name === name ? whose : "");
    });
    return sends === undefined
      ? `cannot receive ${quoted(name)} from ${parties[from].name}, which is queued behind ${letters[0]}`
      : `cannot send ${quoted(name)} to ${parties[to].name}, since the queue is full with ${listed(letters)}`;
  }
  const awaited = unique(waiting.flatMap((transition) => duties[transition].receives ?? [])).map(
    (each) => messages[each],
  );
  if (awaited.length === 0)
    return waiting.length > 0 ? `cannot pass ${quoted(story.wordsOf(waiting[0]))}` : "cannot go on";
  const senders = unique(awaited.map(({ from }) => from));
  const ended = senders.every((party) => isFinished(parties[party], story.marking));
  const wishes = senders.map((party) => {
    const names = awaited.filter(({ from }) => from === party).map(({ name }) => quoted(name));
    return `${listed(names, "or")} from ${parties[party].name}`;
  });
  return `waits for ${listed(wishes, "or")}${ended ? `, which ${senders.length > 1 ? "have" : "has"} ended` : ""}`;
}

export function accountOfMiss(story: Story, transition: number): Account {
  const { sends, party } = story.composition.duties[transition];
  const queued = story.unread[story.space.queues.usedBy[transition]];
  const could = sends === undefined ? "Messages that may overtake each other" : "A longer queue";
  return {
    kind: "goal",
    message: `${story.partyOf(transition)} ${plightOf(story, [transition])}. ${could} would let it`,
    involved: [transition],
    blocked: [transition],
    origin: queued.slice(0, 1),
    symptom: story.lastOf(party),
    milestone: queued.slice(1, MOST_TOLD),
  };
}

export function accountOfQuestion(story: Story, question: Question, value: boolean): Account {
  const { moments, composition, space } = story;
  const watched = question.quarry(value).atoms.flatMap((atom) => {
    if (atom.kind === "event") return story.eventsOf(atom.transitions);
    if (atom.kind === "done") return story.lastOf(atom.party);
    if (atom.kind !== "data") return [];
    const { reads } = space.setting.meaning.atom(atom.condition);
    const lastWrite = (variable: number): number =>
      moments.findLastIndex(({ transition }) => composition.net.inscriptions[transition]?.writes.includes(variable));
    return reads.map(lastWrite).filter((event) => event >= 0);
  });
  const events = unique(watched).sort((a, b) => a - b);
  const last = moments.at(-1);
  // Where a run shows it only as a whole, what is missing at its end matters.
  const end = last === undefined ? [] : story.lastOf(composition.duties[last.transition].party);
  const isWhole = story.evidence.lasso.isWhole === true || events.length === 0;
  const symptom = isWhole ? end : events.slice(-1);
  const time = story.evidence.lasso.shownAt;
  return {
    kind: "goal",
    message: question.describe(value) + (time ? `, ${showSeconds(time)} after its start` : ""),
    involved: unique([...symptom, ...events].map((event) => moments[event].transition)),
    symptom,
    milestone: events,
    isTimed: question.durations.length > 0,
  };
}

export function accountOfExtreme(story: Story, name: string, { seconds, start, witness }: Extreme): Account {
  const last = story.moments.length - 1;
  const length = seconds === Infinity ? "can take any time" : `takes ${showSeconds(seconds)}`;
  return {
    kind: "goal",
    message: `${quoted(name)} ${length} on this run${witness.loop === undefined ? "" : ", whose end repeats"}`,
    involved: [last, start].map((event) => story.moments[event].transition),
    symptom: [last],
    milestone: [start],
    isTimed: true,
  };
}
