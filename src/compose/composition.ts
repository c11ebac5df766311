import { unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import type { FaultKind } from "./fault-kind.js";
import type { Location, Origin } from "../core/origin.js";
import type { Doubt } from "../formats/bpmn/net/doubts.js";
import { ColouredNetBuilder } from "../net/coloured/builder.js";
import type { ColouredNet } from "../net/coloured/coloured-net.js";
import type { Marking } from "../net/net.js";
import type { Program } from "../process/program.js";

/** One of the processes, pools or machines that exchange messages. */
export interface Party {
  readonly name: string;
  readonly file?: string;
  /** Its control places. */
  readonly places: readonly number[];
  /** The net's variable for each name in its expressions. */
  readonly variables: ReadonlyMap<string, number>;
  /** What to add to the number of a variable in its own net. */
  readonly firstVariable: number;
  /** While one of these is marked it has work to do. Else it has ended, or is a service between two requests. */
  readonly busy: readonly number[];
}

export function isFinished({ busy }: Party, marking: Marking): boolean {
  return busy.every((place) => marking[place] === 0);
}

/** A kind of message between two parties. */
export interface Message {
  readonly name: string;
  readonly from: number;
  readonly to: number;
}

/** Seconds. `most` may be infinite. */
export interface Span {
  readonly least: number;
  readonly most: number;
}

export const ANY_TIME: Span = { least: 0, most: Infinity };

/** What a transition means to the composition. It does at most one of sending, receiving and taking time. */
export interface Duty<Address = number> {
  readonly sends?: Address;
  readonly receives?: Address;
  /** The message has values. */
  readonly carries?: boolean;
  /** It fires this long after its control tokens have come, unless they are taken away first. */
  readonly delay?: Span;
  /** The message that it receives starts an instance of a service. */
  readonly creates?: boolean;
  /** The name by which properties know the step. */
  readonly marks?: string;
  /** It stands for a fault of its party, worded as what the party does: `ends with the fault "x"`. */
  readonly fails?: { readonly kind: FaultKind; readonly words: string };
}

export interface Warning extends Location {
  readonly message: string;
  readonly file?: string;
}

/** The parties' nets side by side. A communication model adds the queues between them. */
export interface Composition {
  readonly language: "proc" | "machines" | "bpel" | "bpmn";
  /** Actions are those of the language: an `Action` for `.proc`, also a `BpelStep` for BPEL. */
  readonly net: ColouredNet<unknown>;
  readonly parties: readonly Party[];
  readonly messages: readonly Message[];
  /** Per transition. */
  readonly duties: readonly (Duty & { readonly party: number })[];
  /** The places on which a second token is a fault. */
  readonly flows?: ReadonlySet<number>;
  /** The services, assumptions, properties and measures that go with it. */
  readonly program: Program;
  readonly notes: readonly string[];
  /** Where the net does not follow a BPMN model exactly. */
  readonly doubts?: readonly Doubt[];
  /** By name, the messages that start a BPMN process whose further instance might end a deadlock. */
  readonly starters?: ReadonlyMap<string, Doubt>;
}

export const NO_DECLARATIONS: Program = {
  types: [],
  services: [],
  processes: [],
  assumptions: [],
  properties: [],
  measures: [],
};

/** A message as one party sees it. The partner is the index of a part. */
export interface Address {
  readonly message: string;
  readonly partner: number;
}

/** A party with a net of its own, in that net's numbering. */
export interface Part {
  readonly name: string;
  readonly file?: string;
  readonly net: ColouredNet<unknown>;
  readonly duties: readonly Duty<Address>[];
  readonly busy: readonly number[];
}

/** Puts the parts side by side. Ids get the party's name in front if two parts share one. */
export function joinParts(
  parts: readonly Part[],
  budget?: Budget,
): Pick<Composition, "net" | "parties" | "messages" | "duties"> {
  const builder = new ColouredNetBuilder<unknown>();
  const messages: Message[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (name: string, from: number, to: number): number => {
    const key = `${from} ${to} ${name}`;
    if (!numbers.has(key)) numbers.set(key, messages.push({ name, from, to }) - 1);
    return numbers.get(key)!;
  };
  const ids = parts.flatMap(({ net }) => unique(net.skeleton.transitions.map(({ origin }) => origin.id)));
  const idsClash = new Set(ids).size < ids.length;
  const duties: Composition["duties"][number][] = [];
  const racing = new Set<number>();
  const parties = parts.map(({ name, file, net, duties: own, busy }, party): Party => {
    const [firstPlace, firstVariable] = [builder.places.length, builder.variables.length];
    const firstTransition = builder.transitions.length;
    const placed = (origin: Origin): Origin =>
      idsClash ? { ...origin, id: `${name}.${origin.id}`, name: origin.name ?? origin.id } : origin;
    const shifted = (variables: readonly number[]): number[] => variables.map((index) => index + firstVariable);
    const places = net.skeleton.places.map(({ origin, tokens }) => builder.place(placed(origin), tokens));
    const variables = new Map(
      net.variables.map((each) => [each.name, builder.variable(`${name}.${each.name}`, each.origin, each.unordered)]),
    );
    net.skeleton.transitions.forEach(({ origin, silent }, index) => {
      if (index % 256 === 0) budget?.check();
      const { action, reads, writes } = net.inscriptions[index];
      const step = { action, reads: shifted(reads), writes: shifted(writes), from: [], to: [] };
      const transition = builder.transition({ ...step, origin: placed(origin), silent });
      if (net.racing?.has(index) ?? true) racing.add(transition);
      const { sends, receives, ...rest } = own[index];
      duties.push({
        ...rest,
        party,
        sends: sends && numberOf(sends.message, party, sends.partner),
        receives: receives && numberOf(receives.message, receives.partner, party),
      });
    });
    for (const { kind, place, transition, weight } of net.skeleton.arcs) {
      builder.arc(kind, firstPlace + place, firstTransition + transition, weight);
    }
    return {
      name,
      file,
      places,
      variables,
      firstVariable,
      busy: busy.map((place) => firstPlace + place),
    };
  });
  return { net: builder.build("composition", [], racing), parties, messages, duties };
}
