import { cached, lists, unique } from "../../core/arrays.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { displayName } from "../../core/origin.js";
import { listed, quoted } from "../../core/wording.js";
import { readDuration } from "../../formats/wiring/duration.js";
import { ColouredNetBuilder } from "../../net/coloured/builder.js";
import type { Arc } from "../../net/net.js";
import type { BpelStep, Mishap } from "../../process/bpel/action.js";
import { faultName } from "../../process/bpel/faults.js";
import { constantIn, type Timer } from "../../process/bpel/tree.js";
import {
  ANY_TIME,
  joinParts,
  NO_DECLARATIONS,
  type Address,
  type Composition,
  type Duty,
  type Part,
  type Span,
} from "../composition.js";
import { exchangesOf, type Member, type Memory, type Wiring } from "./wiring.js";

/** One copy of a transition. */
interface Variant {
  readonly duty: Duty<Address>;
  readonly memories?: readonly Memory[];
}

export function compositionOfBpel(wiring: Wiring): Composition {
  const { members } = wiring;
  const notes = new Set<string>();
  const isTimed = members.some((member) => stepsOf(member).some((step) => step?.effect?.kind === "ring"));
  const parts = members.map((member, index) =>
    inFile(member.documents.file, () => {
      const { line, column } = member.documents.process;
      if (members.findIndex(({ name }) => name === member.name) < index)
        throw new InputError(`There are two processes "${member.name}".`, { line, column });
      return partOf(member, variantsOf(wiring, index, isTimed, notes));
    }),
  );
  if (
    members.some((member) => stepsOf(member).some((step) => step?.effect?.kind === "test" && !step.effect.isConstant))
  )
    notes.add(
      "Conditions on one variable of a process agree until it is written again. Values in messages are not followed.",
    );
  return { language: "bpel", ...joinParts(parts), program: NO_DECLARATIONS, notes: [...wiring.notes, ...notes] };
}

function stepsOf({ control }: Member): (BpelStep | undefined)[] {
  return control.inscriptions.map(({ action }) => (action.kind === "bpel" ? action : undefined));
}

/** Per transition, a copy for each partner that it may have, or for each timer that may have set it. */
function variantsOf(wiring: Wiring, index: number, isTimed: boolean, notes: Set<string>): Variant[][] {
  const member = wiring.members[index];
  const steps = stepsOf(member);
  const timersOf = (deadline: number): Timer[] =>
    unique(
      steps.flatMap((step) =>
        step?.effect?.kind === "arm" && step.effect.deadline === deadline ? step.effect.timer : [],
      ),
    );
  return exchangesOf(member.control).map((exchange, transition): Variant[] => {
    const { effect, mishap } = steps[transition] ?? {};
    const { origin, silent } = member.control.skeleton.transitions[transition];
    const duty = {
      marks: silent ? undefined : displayName(origin),
      fails: mishap && { kind: mishap.kind, words: wordsFor(mishap) },
    };
    if (effect?.kind === "arm" || effect?.kind === "ring") {
      const timers = timersOf(effect.deadline);
      const memories = (timer: Timer, use: Memory["use"]): Memory[] =>
        timers.length > 1 ? [{ key: `(timer ${effect.deadline})`, value: timers.indexOf(timer), use }] : [];
      if (effect.kind === "arm") return [{ duty, memories: memories(effect.timer, "sets") }];
      return timers.map((timer) => ({
        duty: { ...duty, delay: spanOf(timer, notes) },
        memories: memories(timer, "needs"),
      }));
    }
    if (exchange === undefined) return [{ duty }];
    const sends = exchange.role === "call" || exchange.role === "reply";
    const routes = wiring.routes(index, exchange);
    if (routes === undefined) return [{ duty: isTimed && !sends ? { ...duty, delay: ANY_TIME } : duty }];
    return routes.map(({ memories, ...address }) => ({
      duty: { ...duty, [sends ? "sends" : "receives"]: address },
      memories,
    }));
  });
}

/** Abstract processes often leave out the quotes around a duration. */
function spanOf({ kind, value, origin }: Timer, notes: Set<string>): Span {
  const text = value.text.trim();
  const constant = /^'[^']*'$|^"[^"]*"$/.test(text)
    ? text.slice(1, -1)
    : /^P[\w.]+$/.test(text)
      ? text
      : constantIn(value);
  if (kind === "for" && constant !== undefined)
    return readDuration(String(constant), {
      line: value.line ?? origin.line,
      column: value.column,
      element: origin.id,
    });
  notes.add(
    `The time of ${quoted(displayName(origin))} in line ${origin.line} is not a fixed duration, so it may be any.`,
  );
  return ANY_TIME;
}

function wordsFor(mishap: Mishap): string {
  if (mishap.kind === "uncaught-fault")
    return `ends with the fault ${quoted(faultName(mishap.fault))}, which nothing catches`;
  if (mishap.kind === "conflicting-receive")
    return `waits for one message at both ${listed(mishap.inbounds.map(({ origin }) => quoted(displayName(origin))))}`;
  const operation = quoted(mishap.slot.operation);
  if (mishap.kind === "missing-reply") return `leaves the request ${operation} without a reply`;
  return mishap.kind === "missing-request"
    ? `replies to ${operation}, but no such request is open`
    : `takes a second request ${operation} while one is open`;
}

/** A process that only other parties start is a service: it is idle until then, and starts again when it has ended. */
function partOf(member: Member, variants: readonly (readonly Variant[])[]): Part {
  const { skeleton, inscriptions, variables, end } = member.control;
  const builder = new ColouredNetBuilder<unknown>();
  for (const { origin, tokens } of skeleton.places) builder.place(origin, tokens);
  for (const { name, origin, unordered } of variables) builder.variable(name, origin, unordered);
  const { origin } = skeleton.places[end];
  const starts = stepsOf(member).map((step) => step?.effect?.kind === "take" && step.effect.inbound.createsInstance);
  const isService =
    starts.includes(true) && variants.every((own, at) => !starts[at] || own.every(({ duty }) => duty.receives));
  const busy = builder.place({ ...origin, name: "running" }, Number(!isService));

  const remembered = new Map<string, Map<number, number>>();
  for (const { key, value } of variants.flat().flatMap(({ memories = [] }) => memories))
    cached(
      cached(remembered, key, () => new Map()),
      value,
      () => builder.place({ ...origin, name: key }),
    );
  const arcsOf = lists<Arc>(variants.length);
  for (const arc of skeleton.arcs) arcsOf[arc.transition].push(arc);
  const duties = variants.flatMap((own, original) =>
    own.map(({ duty, memories = [] }) => {
      const transition = builder.transition({
        ...skeleton.transitions[original],
        ...inscriptions[original],
        from: [],
        to: [],
      });
      for (const { kind, place, weight } of arcsOf[original]) builder.arc(kind, place, transition, weight);
      if (isService && starts[original])
        for (const kind of ["reset", "output"] as const) builder.arc(kind, busy, transition);
      for (const { key, value, use } of memories) {
        for (const [other, place] of remembered.get(key)!) {
          if (other === value) builder.arc(use === "needs" ? "input" : "reset", place, transition);
          if (other === value) builder.arc("output", place, transition);
          else if (use !== "needs") builder.arc(use === "sets" ? "reset" : "inhibitor", place, transition);
        }
      }
      return isService && starts[original] ? { ...duty, creates: true } : duty;
    }),
  );
  builder.transition({
    origin,
    action: { kind: "route" },
    silent: true,
    from: [end, busy],
    to: isService ? [skeleton.places.findIndex(({ tokens }) => tokens > 0)] : [],
    clears: isService ? [...remembered.values()].flatMap((places) => [...places.values()]) : [],
  });
  return {
    name: member.name,
    file: member.documents.file,
    net: builder.build(member.name, []),
    duties: [...duties, {}],
    busy: [busy],
  };
}
