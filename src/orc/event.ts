import { withRoom } from "../core/arrays.js";
import type { Access, TrackedEvent } from "../core/history.js";
import type { Origin } from "../core/origin.js";
import { show } from "./show.js";
import { HALT, LATER, Resource, Site, type Answer } from "./site.js";
import { Future, Unsettled, type Action, type Held } from "./threads.js";
import { SIGNAL, type Value } from "./values.js";

const NONE: readonly never[] = [];
/** The characters and the arguments that a label has room for. */
const ROOM = 40;
const MOST_ARGUMENTS = 6;

/** The words of an event in its log. Its causes come next, the sources last among them, and then what it follows. */
const [STEP, FLAGS, CAUSES, SOURCES, FOLLOWS, HEAD] = [0, 1, 2, 3, 4, 5];
const [READS, WRITES, HANDS_OVER] = [1, 2, 4];

/** What the events of one place in the program have in common. */
interface Kind {
  readonly log: EventLog;
  readonly action: Action;
  readonly origin: Origin;
  readonly isOwn: boolean;
  /** The method that is called, on whichever resource. */
  readonly method: Site | undefined;
}

/** What few events have. */
interface Details {
  weakCauses?: readonly number[];
  /** Where the threads stood that it ended. */
  cutOff?: readonly Origin[];
  slot?: number;
  says?: string;
}

/** The events of a run. Their numbers are packed, which takes a million events from 300 MB of heap to 100. */
export class EventLog {
  readonly events: OrcEvent[] = [];
  words: Int32Array = new Int32Array(256);
  /** Where the latest event's words begin and end. */
  private start = 0;
  private end = 0;
  private readonly kinds = new Map<Origin, Kind[]>();

  /** `subject` is the callee, or words for what else the event concerns. */
  add(
    action: Action,
    origin: Origin,
    isOwn: boolean,
    time: number,
    step: number,
    subject: Value,
    args: readonly Held[],
  ): OrcEvent {
    const method = subject instanceof Site && subject.self instanceof Resource ? subject : undefined;
    this.start = this.end;
    this.end += HEAD;
    this.words = withRoom(this.words, this.end);
    this.words[this.start + STEP] = step;
    const event = new OrcEvent(
      this.kindOf(action, origin, isOwn, method),
      this.start,
      time,
      method?.self ?? subject,
      args,
    );
    this.events.push(event);
    return event;
  }

  /** These add to the latest event, in this order. */
  addCause(event: number): void {
    this.append(CAUSES, event);
  }

  addSource(event: number): void {
    this.append(CAUSES, event);
    this.words[this.start + SOURCES]++;
  }

  addFollowed(event: number): void {
    this.append(FOLLOWS, event);
  }

  markAccess(writes: boolean, isHandover: boolean): void {
    this.words[this.start + FLAGS] = (writes ? WRITES : READS) | (isHandover ? HANDS_OVER : 0);
  }

  private append(counter: number, event: number): void {
    this.words = withRoom(this.words, this.end + 1);
    this.words[this.end++] = event;
    this.words[this.start + counter]++;
  }

  private kindOf(action: Action, origin: Origin, isOwn: boolean, method: Site | undefined): Kind {
    let kinds = this.kinds.get(origin);
    if (!kinds) this.kinds.set(origin, (kinds = []));
    for (const kind of kinds)
      if (kind.action === action && kind.isOwn === isOwn && kind.method?.behaviour === method?.behaviour) return kind;
    return kinds[kinds.push({ log: this, action, origin, isOwn, method }) - 1];
  }
}

/** Runs have millions of these, so it holds little, and works out the rest when asked. */
export class OrcEvent implements TrackedEvent {
  /** What the call gave, or the value that was bound, published or decided on. */
  result: Answer | typeof LATER | undefined;
  details: Details | undefined;
  private readonly first: Held | undefined;
  private readonly rest: Held | readonly Held[] | undefined;

  constructor(
    private readonly kind: Kind,
    private readonly offset: number,
    readonly time: number,
    /** For a method, its resource. */
    private readonly concerns: Value,
    args: readonly Held[],
  ) {
    this.first = args[0];
    this.rest = args.length > 2 ? args.slice(1, MOST_ARGUMENTS + 1) : args[1];
  }

  get origin(): Origin {
    return this.kind.origin;
  }

  get action(): number {
    return this.origin.line ?? 0;
  }

  /** Its key in the lineage. */
  get step(): number {
    return this.word(STEP);
  }

  get causes(): readonly number[] {
    return this.list(0, this.word(CAUSES));
  }

  get sources(): readonly number[] {
    return this.list(this.word(CAUSES) - this.word(SOURCES), this.word(SOURCES));
  }

  get follows(): readonly number[] {
    return this.list(this.word(CAUSES), this.word(FOLLOWS));
  }

  get weakCauses(): readonly number[] {
    return this.details?.weakCauses ?? NONE;
  }

  get accesses(): readonly Access[] {
    const flags = this.word(FLAGS);
    if (flags === 0) return NONE;
    return [
      { resource: this.concerns as Resource, writes: (flags & WRITES) > 0, isHandover: (flags & HANDS_OVER) > 0 },
    ];
  }

  get alternatives(): readonly number[] {
    return this.kind.action === "decide" ? [this.action] : (this.details?.cutOff?.map(({ line }) => line ?? 0) ?? NONE);
  }

  get instead(): readonly string[] {
    return this.details?.cutOff?.map(({ line }) => `what was under way on line ${line}`) ?? NONE;
  }

  get slot(): number {
    return this.details?.slot ?? this.step;
  }

  get says(): string | undefined {
    return this.details?.says;
  }

  get isMinor(): boolean {
    const { concerns, details, kind } = this;
    if (details?.says !== undefined || kind.method || kind.action === "return") return false;
    if (concerns instanceof Site && concerns.behaviour.isConstruction) return true;
    return !kind.isOwn && !details?.cutOff?.length;
  }

  private get subject(): Value {
    const { method } = this.kind;
    return method ? new Site(method.title, method.behaviour, this.concerns) : this.concerns;
  }

  private word(index: number): number {
    return this.kind.log.words[this.offset + index];
  }

  private list(from: number, count: number): readonly number[] {
    if (count <= 1) return count === 0 ? NONE : [this.word(HEAD + from)];
    if (count === 2) return [this.word(HEAD + from), this.word(HEAD + from + 1)];
    const items: number[] = [];
    for (let index = from; index < from + count; index++) items.push(this.word(HEAD + index));
    return items;
  }

  get label(): string {
    const { subject, result } = this;
    const kind = this.kind.action;
    const value = result === undefined || result === LATER || result === HALT ? undefined : show(result, ROOM);
    if (kind === "publish") return `publish ${value}`;
    if (kind === "bind") return `${subject as string} is ${value}`;
    if (kind === "decide" || kind === "tick") return `${subject as string} ${value ?? "halts"}`;
    if (kind !== "call" && kind !== "return") return subject as string;
    const call = this.callText();
    if (result === HALT) return `${call} halts`;
    if (kind === "return") return result === SIGNAL ? `${call} returns` : `${call} returns ${value}`;
    return value === undefined || result === SIGNAL || result instanceof Resource ? call : `${call} → ${value}`;
  }

  private callText(): string {
    const { subject, first, rest } = this;
    const held: readonly Held[] =
      first === undefined ? NONE : rest === undefined ? [first] : Array.of<Held>(first).concat(rest as Held);
    const args = held.map((each, index) => (index < MOST_ARGUMENTS ? showHeld(each) : "…"));
    const name = subject instanceof Site ? subject.name : show(subject, ROOM);
    if (subject instanceof Site && subject.self === undefined && /^0?[-+*/%~=:<>&|]+$/.test(name))
      return args.length === 1 ? `${name.at(-1)}${args[0]}` : args.join(` ${name} `);
    return `${name.replace(/\.apply$/, "")}(${args.join(", ")})`;
  }
}

function showHeld(held: Held): string {
  const value = held instanceof Future ? held.answer : held instanceof Unsettled ? held.closure : held;
  return value === undefined ? "_" : value === HALT ? "stop" : show(value, ROOM);
}
