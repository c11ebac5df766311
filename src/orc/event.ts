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

/** What few events have. */
export class Details {
  weakCauses: readonly number[] = NONE;
  sources: readonly number[] = NONE;
  follows: readonly number[] = NONE;
  access: Access | undefined;
  /** Where the threads stood that it ended. */
  cutOff: readonly Origin[] = NONE;
  slot: number | undefined;
  says: string | undefined;
}

/** Runs have millions of these, so it holds little, and works out the rest when asked. */
export class OrcEvent implements TrackedEvent {
  /** What the call gave, or the value that was bound, published or decided on. */
  result: Answer | typeof LATER | undefined;
  details: Details | undefined;
  private readonly first: Held | undefined;
  private readonly rest: Held | readonly Held[] | undefined;

  constructor(
    private readonly kind: Action,
    readonly origin: Origin,
    private readonly isOwn: boolean,
    readonly time: number,
    /** Its key in the lineage. */
    readonly step: number,
    /** The callee, or words for what else it concerns. */
    private readonly subject: Value,
    args: readonly Held[],
    public direct: number | readonly number[],
  ) {
    this.first = args[0];
    this.rest = args.length > 2 ? args.slice(1, MOST_ARGUMENTS + 1) : args[1];
  }

  get action(): number {
    return this.origin.line ?? 0;
  }

  get causes(): readonly number[] {
    return typeof this.direct !== "number" ? this.direct : this.direct < 0 ? NONE : [this.direct];
  }

  get weakCauses(): readonly number[] {
    return this.details?.weakCauses ?? NONE;
  }

  get sources(): readonly number[] {
    return this.details?.sources ?? NONE;
  }

  get follows(): readonly number[] {
    return this.details?.follows ?? NONE;
  }

  get accesses(): readonly Access[] {
    return this.details?.access ? [this.details.access] : NONE;
  }

  get alternatives(): readonly number[] {
    return this.kind === "decide" ? [this.action] : (this.details?.cutOff.map(({ line }) => line ?? 0) ?? NONE);
  }

  get instead(): readonly string[] {
    return this.details?.cutOff.map(({ line }) => `what waited on line ${line}`) ?? NONE;
  }

  get slot(): number {
    return this.details?.slot ?? this.step;
  }

  get says(): string | undefined {
    return this.details?.says;
  }

  get isMinor(): boolean {
    const { subject, details } = this;
    if (details?.says !== undefined || details?.access || details?.cutOff.length) return false;
    if (subject instanceof Site && subject.behaviour.isConstruction) return true;
    return !this.isOwn && !(subject instanceof Site && (subject.self instanceof Resource || this.kind === "return"));
  }

  get label(): string {
    const { kind, subject, result } = this;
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
    const name = show(subject, 2 * ROOM);
    if (subject instanceof Site && subject.self === undefined && /^(0-|[^\p{L}_]+)$/u.test(name))
      return args.length === 1 ? `${name.at(-1)}${args[0]}` : args.join(` ${name} `);
    return `${name.replace(/\.apply$/, "")}(${args.join(", ")})`;
  }
}

function showHeld(held: Held): string {
  const value = held instanceof Future ? held.answer : held instanceof Unsettled ? held.closure : held;
  return value === undefined ? "_" : value === HALT ? "stop" : show(value, ROOM);
}
