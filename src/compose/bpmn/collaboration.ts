import { cached, indicesWhere, lists } from "../../core/arrays.js";
import { displayName } from "../../core/origin.js";
import type { Container, Definitions } from "../../formats/bpmn/elements.js";
import { furtherInstance, type Doubt } from "../../formats/bpmn/net/doubts.js";
import { isControl } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { ColouredNetBuilder } from "../../net/coloured/builder.js";
import type { Arc } from "../../net/net.js";
import { NO_DECLARATIONS, type Composition, type Duty, type Message } from "../composition.js";
import type { Timing } from "./timing.js";

/**
 * The net of `check` with each pool as a party, and with queues in place of the message flows' places. A step does one
 * thing to the composition, so further messages pass through places before or after it; a party sends those first.
 */
export function compositionOfBpmn(
  bpmn: Definitions,
  translation: Translation,
  timing: Timing,
  file: string,
): Composition {
  const { net, spots, steps } = translation;
  const { processes, partyOfPlace, partyOfStep } = partiesOf(bpmn, translation);
  const builder = new ColouredNetBuilder<unknown>();
  for (const { origin, tokens } of net.places) builder.place(origin, tokens);
  const busy = processes.map((_, party) =>
    indicesWhere(spots, (spot, place) => isControl(spot) && partyOfPlace[place] === party),
  );
  const arcsOf = lists<Arc>(steps.length);
  for (const arc of net.arcs) arcsOf[arc.transition].push(arc);

  const messages: Message[] = [];
  const starters = new Map<string, Doubt>();
  const numbers = new Map<number, number>();
  const messageAt = (place: number): number =>
    cached(numbers, place, () => {
      const { origin, source, target } = spots[place].message!;
      const name = oneLine(origin.name ?? source?.origin.name ?? origin.id);
      if (target?.kind === "start" && processes.includes(target.container) && translation.reach.sendsBefore(target))
        starters.set(name, furtherInstance(target));
      const [from, to] = (["to", "from"] as const).map(
        (side) => partyOfStep[steps.findIndex((step) => step[side].includes(place))] ?? 0,
      );
      return messages.push({ name, from, to }) - 1;
    });
  const duties: Composition["duties"][number][] = [];
  const outboxes = lists(processes.length);
  const startsExchange: number[] = [];
  steps.forEach((step, original) => {
    const party = partyOfStep[original];
    const { origin, node, role } = step;
    const add = (duty: Duty, from: number[], to: number[], unless?: number[]): number => {
      duties.push({ ...duty, party });
      return builder.transition({ origin, action: { kind: "route" }, from, to, unless, silent: role === "route" });
    };
    const isMessage = (place: number): boolean => spots[place].message !== undefined;
    const [taken, posted] = [step.from.filter(isMessage).map(messageAt), step.to.filter(isMessage).map(messageAt)];
    const delay = timing.spanOf(step);
    const own: Duty = delay ? { delay } : taken.length > 0 ? { receives: taken.pop() } : { sends: posted.shift() };
    const held = step.from.filter((place) => !isMessage(place));
    const inboxes = taken.map((receives) => {
      const inbox = builder.place(origin);
      startsExchange.push(add({ receives }, held, [...held, inbox], [inbox]));
      return inbox;
    });
    const chain = posted.map(() => builder.place(origin));
    const marks = node && role === "run" ? oneLine(displayName(node.origin)) : undefined;
    const transition = add({ ...own, marks }, inboxes, chain.slice(0, 1));
    for (const { kind, place, weight } of arcsOf[original])
      if (!isMessage(place)) builder.arc(kind, place, transition, weight);
    if (own.sends !== undefined || own.receives !== undefined) startsExchange.push(transition);
    posted.forEach((sends, at) => add({ sends }, [chain[at]], chain.slice(at + 1, at + 2)));
    outboxes[party].push(...chain);
  });
  for (const transition of startsExchange)
    for (const place of outboxes[duties[transition].party]) builder.arc("inhibitor", place, transition);

  const names = processes.map((process) => {
    const pool = bpmn.pools.find((each) => each.process === process);
    return oneLine(pool?.origin.name ?? displayName(process.origin));
  });
  const parties = names.map((name, party) => {
    const places = [...busy[party], ...outboxes[party]];
    const distinct = names.indexOf(name) === party ? name : `${name} (${processes[party].origin.id})`;
    return { name: distinct, file, places, busy: places, variables: new Map(), firstVariable: 0 };
  });
  const hasChoices = steps.some(({ chosen }) => chosen !== undefined);
  const notes = [
    ...timing.notes,
    ...(hasChoices
      ? [
          "Conditions on one variable of a process agree until a loop, or an element that names the variable, may change it. Values in messages are not followed.",
        ]
      : []),
  ];
  return {
    language: "bpmn",
    net: builder.build(net.name ?? "", []),
    parties,
    messages,
    duties,
    flows: new Set(indicesWhere(spots, ({ kind }) => kind === "flow")),
    program: NO_DECLARATIONS,
    notes,
    doubts: [...translation.doubts, ...timing.doubts],
    starters,
  };
}

function oneLine(name: string): string {
  return name.replace(/\s+/g, " ").trim();
}

/** The processes that run by themselves, and to which of them each place and step belongs. */
function partiesOf(
  bpmn: Definitions,
  { spots, scopes, steps }: Translation,
): { processes: Container[]; partyOfPlace: number[]; partyOfStep: number[] } {
  const roots = new Set(scopes.map((scope) => scope?.root.container));
  const processes = bpmn.processes.filter((process) => roots.has(process));
  const partyOfPlace = spots.map(({ origin }, place) =>
    processes.findIndex((process) =>
      scopes[place] ? scopes[place].root.container === process : process.origin === origin,
    ),
  );
  const partyOfStep = steps.map(
    ({ from, to }) => [...from, ...to].map((place) => partyOfPlace[place]).find((party) => party >= 0) ?? 0,
  );
  return { processes, partyOfPlace, partyOfStep };
}
