import { OutOfBudget, type Budget } from "../../core/budget.js";
import { grouped } from "../../core/wording.js";
import { NIL, type Constant, type Term, type Terms } from "../../logic/term.js";
import type { BpelDocuments } from "../../formats/bpel/documents.js";
import { localName, qname } from "../../formats/bpel/names.js";
import type { Completion, Effect } from "../../process/bpel/action.js";
import type { StandardFault } from "../../process/bpel/faults.js";
import { isCount, type Declaration, type ForEach, type Inbound, type XPath } from "../../process/bpel/tree.js";
import { asBoolean } from "../../process/bpel/xpath.js";
import type { StepOutcome } from "../result.js";
import type { Scenario } from "../scenario.js";
import { copy, validate } from "./copying.js";
import { Evaluation, type Setting } from "./expressions.js";
import { Raised, raised } from "./fault.js";
import { jsonOf } from "./json.js";
import { answerTo, compose, correlate, distribute, heldKey } from "./messaging.js";
import type { Schemas } from "./schema.js";
import { deadlineOf, type Calendar } from "./time.js";
import { decode, encode, newElement, Store, type Parts } from "./values.js";

const MOST_PARALLEL_ROUNDS = 2_000;

/** A timer's variable holds its deadline, and this once that has come. */
export const DUE = "due";

/** What a mailbox holds: the scenario's step, and the fault that its arrival raises. */
export type Delivery = [step: number, fault?: StandardFault];
/** What an outbox holds a list of. */
export type Answer = [step: number, outcome: StepOutcome];

/** The counts of a `forEach`. `needed` is null without a completion condition. */
interface Tally {
  readonly next: number;
  readonly last: number;
  readonly needed: number | null;
  readonly unfinished: number;
}

/** What all steps of a run share. */
export interface Stage {
  readonly documents: BpelDocuments;
  readonly schemas: Schemas;
  readonly scenario: Scenario;
  readonly terms: Terms;
  readonly budget: Budget;
  /** Missing if the process has no timer. */
  readonly calendar?: Calendar;
  /** The message of a step of the scenario. */
  message(step: number, inbound: Inbound): Parts;
  /** Whether it is an event handler's, which takes nothing until its correlation sets are initiated. */
  isEvent(inbound: Inbound): boolean;
}

export function settingOf(
  stage: Stage,
  variables: ReadonlyMap<Declaration, number> | undefined,
  values: Int32Array,
  now: number,
): Setting {
  const { documents, schemas, terms, budget } = stage;
  const store = new Store(
    (declaration) => (terms.valueOf(values[variables!.get(declaration)!]) as string | null) ?? undefined,
  );
  return { documents, schemas, store, budget, now };
}

/** Carries out one step. */
export class Performance {
  /** The new values of the net's variables. */
  readonly written = new Map<number, Term>();
  private readonly setting: Setting;

  constructor(
    private readonly stage: Stage,
    private readonly variables: ReadonlyMap<Declaration, number> | undefined,
    private readonly values: Int32Array,
    now: number,
  ) {
    this.setting = settingOf(stage, variables, values, now);
  }

  /** Returns whether the step can happen. Throws `Raised` if it raises a fault instead. */
  perform(effect: Effect, writes: readonly number[]): boolean {
    if (!this.apply(effect, writes)) return false;
    for (const [declaration, value] of this.setting.store.changes())
      this.write(this.variables!.get(declaration)!, value);
    return true;
  }

  private apply(effect: Effect, writes: readonly number[]): boolean {
    const { setting, stage, values, written } = this;
    const { terms, schemas } = stage;
    switch (effect.kind) {
      case "copy":
        return this.assign(effect);
      case "test":
        return (
          effect.condition.opaque || asBoolean(new Evaluation(setting, effect.condition).result()) === effect.outcome
        );
      case "take":
        return this.take(effect);
      case "reply": {
        const { payload, origin, fault } = effect.reply;
        const message = compose(setting, payload);
        correlate(setting, payload, message, origin);
        const value = jsonOf(schemas, message, payload.type);
        return this.answer(
          effect,
          fault ? { fault: localName(fault), ...(message.size > 0 && { faultData: value }) } : { reply: value },
        );
      }
      case "abandon":
        written.set(writes[0], NIL);
        return this.answer(effect, { fault: "missingReply" });
      case "call": {
        const message = compose(setting, effect.call.payload);
        correlate(setting, effect.call.payload, message, effect.call.origin);
        return this.write(effect.sent, encode(message));
      }
      case "answer": {
        const { call, sent } = effect;
        written.set(sent, NIL);
        const message = answerTo(schemas, stage.scenario, call, decode(this.read(sent) as string));
        correlate(setting, call.answer!, message, call.origin);
        distribute(setting, call.answer!, message);
        return true;
      }
      case "arm": {
        const { kind, value } = effect.timer;
        const deadline = deadlineOf(stage.calendar!, kind, new Evaluation(setting, value).string(), setting.now);
        return this.write(effect.deadline, effect.isWait && deadline <= setting.now ? DUE : deadline);
      }
      case "ring":
        return this.read(effect.deadline) === DUE && this.write(effect.deadline, null);
      case "await":
        for (const variable of writes) written.set(variable, NIL);
        return values[effect.signal] !== NIL;
      case "bounds":
        return this.write(effect.tally, JSON.stringify(this.bounds(effect.loop)));
      case "more": {
        const tally = this.json<Tally>(effect.tally)!;
        if (effect.counter !== undefined) {
          const counter = newElement(qname("", "value"));
          counter.textContent = String(tally.next);
          this.write(effect.counter, encode(new Map([["", counter]])));
          this.write(effect.tally, JSON.stringify({ ...tally, next: tally.next + 1 }));
        }
        return tally.next <= tally.last === effect.outcome;
      }
      case "count": {
        const tally = this.json<Tally>(effect.tally)!;
        const [needed, unfinished] = [tally.needed! - Number(effect.counts), tally.unfinished - 1];
        const outcome: Completion = needed <= 0 && effect.counts ? "met" : needed > unfinished ? "hopeless" : "open";
        return (
          (outcome === "hopeless" && effect.counts ? "open" : outcome) === effect.outcome &&
          this.write(effect.tally, JSON.stringify({ ...tally, needed, unfinished }))
        );
      }
      case "move":
        for (const variable of writes) written.set(variable, effect.from === undefined ? NIL : values[effect.from]);
        return true;
      case "install": {
        const saved = effect.saved.map((variable) => values[variable]);
        for (const variable of effect.saved) written.set(variable, NIL);
        written.set(effect.list, terms.structure(effect.scope, [values[effect.list], ...saved]));
        return true;
      }
      case "restore":
        return this.restore(effect);
    }
  }

  private assign({ copies, validates, initializes }: Extract<Effect, { kind: "copy" }>): true {
    try {
      for (const spec of copies) copy(this.setting, spec);
      for (const variable of validates) validate(this.setting, variable);
      return true;
    } catch (error) {
      throw initializes && error instanceof Raised ? raised("scopeInitializationFailure") : error;
    }
  }

  private take({ inbound, mailbox, request }: Extract<Effect, { kind: "take" }>): boolean {
    const { setting, stage } = this;
    const { payload, origin } = inbound;
    const delivery = this.json<Delivery>(mailbox);
    if (!delivery) {
      const canNeverMatch = payload.correlations.some(
        ({ set, initiate }) => initiate === "no" && heldKey(setting, set) === undefined,
      );
      if (canNeverMatch && !inbound.createsInstance && !stage.isEvent(inbound)) throw raised("correlationViolation");
      return false;
    }
    const [step, fault] = delivery;
    this.written.set(mailbox, NIL);
    if (fault) throw raised(fault);
    const message = stage.message(step, inbound);
    correlate(setting, payload, message, origin);
    distribute(setting, payload, message);
    return request === undefined || this.write(request, step);
  }

  private answer(
    { outbox, request }: { readonly outbox: number; readonly request?: number },
    outcome: StepOutcome,
  ): boolean {
    const answer: Answer = [request === undefined ? -1 : (this.read(request) as number), outcome];
    return this.write(outbox, JSON.stringify([...(this.json<Answer[]>(outbox) ?? []), answer]));
  }

  private bounds(loop: ForEach): Tally {
    const count = (xpath: XPath): number => {
      const value = new Evaluation(this.setting, xpath).number();
      if (!isCount(value)) throw raised("invalidExpressionValue");
      return value;
    };
    const [next, last] = [count(loop.first), count(loop.last)];
    const needed = loop.branches ? count(loop.branches) : null;
    const unfinished = Math.max(0, last - next + 1);
    if (needed !== null && needed > unfinished) throw raised("invalidBranchCondition");
    if (loop.parallel && unfinished > MOST_PARALLEL_ROUNDS) {
      const limit = `at most ${grouped(MOST_PARALLEL_ROUNDS)} can run side by side`;
      throw new OutOfBudget(
        "bound",
        `The forEach in line ${loop.origin.line} has ${grouped(unfinished)} rounds, and ${limit}.`,
      );
    }
    return { next, last: needed === 0 ? -1 : last, needed, unfinished };
  }

  /** The list is a chain: each entry is named by its scope, and holds the entries before it, then the saved values. */
  private restore({ list, among, scope, saved }: Extract<Effect, { kind: "restore" }>): boolean {
    const { terms } = this.stage;
    const passed: { readonly name: string; readonly args: readonly Term[] }[] = [];
    let entry = terms.node(this.values[list]);
    for (; entry.kind === "structure" && !among.includes(entry.name); entry = terms.node(entry.args[0]))
      passed.push(entry);
    if (entry.kind !== "structure" || entry.name !== scope) return entry.kind !== "structure" && scope === undefined;
    const [before, ...values] = entry.args;
    saved.forEach((variable, index) => this.written.set(variable, values[index]));
    this.written.set(
      list,
      passed.reduceRight((rest, { name, args }) => terms.structure(name, [rest, ...args.slice(1)]), before),
    );
    return true;
  }

  private read(variable: number): Constant {
    return this.stage.terms.valueOf(this.values[variable])!;
  }

  private json<Shape>(variable: number): Shape | null {
    return JSON.parse(String(this.read(variable))) as Shape | null;
  }

  private write(variable: number, value: Constant): true {
    this.written.set(variable, this.stage.terms.constant(value));
    return true;
  }
}
