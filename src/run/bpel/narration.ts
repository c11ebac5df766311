import { displayName } from "../../core/origin.js";
import type { Value } from "../../core/trace.js";
import { NIL, type Term, type Terms } from "../../logic/term.js";
import type { ColouredEvent } from "../../net/coloured/coloured-run.js";
import type { BpelNet } from "../../process/bpel/action.js";
import type { Scenario } from "../scenario.js";
import { describeOutcome } from "../wording.js";
import type { Narration } from "../simulation.js";
import type { Answer, Delivery } from "./effects.js";
import type { Environment } from "./environment.js";
import { jsonOf } from "./json.js";
import type { Schemas } from "./schema.js";
import { decode } from "./values.js";

interface Narrated {
  readonly net: BpelNet;
  readonly terms: Terms;
  readonly schemas: Schemas;
  readonly scenario: Scenario;
  readonly environment: Environment;
  readonly start: number;
}

/** Puts the events of one run in words, and ties each receive to the step that sent its message. */
export function narratorOf({
  net,
  terms,
  schemas,
  scenario,
  environment,
  start,
}: Narrated): (event: ColouredEvent, index: number) => Narration {
  const { inscriptions, skeleton, instances } = net;
  const transitionsAnInstance = inscriptions.length / instances.length;
  /** Per step of the scenario its event, and per copy of the net the instance that it holds now. */
  const sendings: number[] = [];
  const numbers: number[] = [];
  let [time, position, started] = [0, 0, 0];
  const textOf = (term: Term): string => String(terms.valueOf(term));
  const shown = (value: Value | undefined): string => (value === undefined ? "" : ` ${JSON.stringify(value)}`);

  return ({ action: transition, origin, read, written }, index) => {
    if (transition === inscriptions.length) {
      const world = environment.worldOf(written[0]);
      time = world.now - start;
      if (world.position === position) return { time };
      const { send, input, waitMs } = scenario.steps[position];
      sendings[position++] = index;
      return { time, label: send ? `the scenario sends ${send}${shown(input)}` : `the scenario waits ${waitMs} ms` };
    }
    const copy = Math.floor(transition / transitionsAnInstance);
    if (transition % transitionsAnInstance === 0) numbers[copy] = ++started;
    const { action, reads, writes } = inscriptions[transition];
    if (skeleton.transitions[transition].silent) return { time, instance: numbers[copy] };
    const plain = {
      time,
      instance: numbers[copy],
      label: displayName(origin),
      isDecision: action.kind === "bpel" && Boolean(action.fails ?? action.throws ?? action.effect?.kind === "test"),
    };
    const effect = action.kind === "bpel" ? action.effect : undefined;
    const mailbox = effect?.kind === "take" ? effect.mailbox : effect?.kind === "await" ? effect.signal : undefined;
    if (mailbox !== undefined) {
      const delivery = read[reads.indexOf(mailbox)];
      return delivery === NIL ? plain : { ...plain, after: sendings[(JSON.parse(textOf(delivery)) as Delivery)[0]] };
    }
    if (action.kind !== "bpel" || action.fails) return plain;
    if (effect?.kind === "reply") {
      const [, outcome] = (JSON.parse(textOf(written[writes.indexOf(effect.outbox)])) as Answer[]).at(-1)!;
      const words = describeOutcome(outcome);
      return {
        ...plain,
        label: `${plain.label}: ${words}`,
        says: `${effect.reply.operation}: ${words}`,
        isReply: true,
      };
    }
    if (effect?.kind !== "call") return plain;
    const { operation, partnerLink, payload } = effect.call;
    const sent = shown(jsonOf(schemas, decode(textOf(written[writes.indexOf(effect.sent)])), payload.type));
    return { ...plain, label: `${plain.label}: sends${sent}`, says: `${partnerLink.name}.${operation}: sends${sent}` };
  };
}
