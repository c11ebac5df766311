import { cached, indicesWhere, unique } from "../core/arrays.js";
import { displayName } from "../core/origin.js";
import type { Run } from "../core/run.js";
import type { Term } from "../logic/term.js";
import { colouredRunOf } from "../net/coloured/coloured-run.js";
import { runOf } from "../net/net-run.js";
import type { Marking } from "../net/net.js";
import { isEnabled } from "../net/structure.js";
import type { Composition } from "./composition.js";
import { replay, valuesAfter, type Evidence, type Moment } from "./replay.js";
import type { ChartStep, QueueContent } from "./result.js";
import { Space } from "./space.js";
import { schedule } from "./time/schedule.js";

/** A witness replayed with no reduction: its partial order, its messages, its times and its last state. */
export class Story {
  readonly space: Space;
  readonly composition: Composition;
  readonly moments: readonly Moment[];
  readonly run: Run;
  readonly marking: Marking;
  readonly values: Int32Array;
  /** Per event, in seconds; undefined in a composition without timers. */
  readonly times: readonly number[] | undefined;
  /** Per queue, the events whose messages are still in it, the oldest first. */
  readonly unread: number[][];
  /** Per receiving event, the one that sent its message. */
  private readonly senders = new Map<number, number>();

  constructor(readonly evidence: Evidence) {
    const { setting, lasso } = evidence;
    const space = (this.space = new Space(setting));
    const { duties } = (this.composition = setting.composition);
    const moments = (this.moments = replay(space, lasso.path));
    this.marking = space.system.marking.slice();
    this.values = space.system.values.slice();
    this.times = space.system.clocks.isTimed
      ? schedule(
          space.system.clocks,
          moments.map(({ beat }) => beat),
          lasso.gaps,
        )
      : undefined;
    this.unread = setting.communication.queues.map(() => []);

    const control = runOf(
      space.structure,
      moments.map(({ transition }) => transition),
    );
    const lastSend = new Map<number, number>();
    const events = colouredRunOf(space.system.coloured, lasso.path).events.map((event, index) => {
      const { sends, receives } = duties[event.action];
      const queue = space.queues.usedBy[event.action];
      const [causes, weakCauses] = [[...event.causes], [...event.weakCauses]];
      if (sends !== undefined) {
        if (lastSend.has(queue) && setting.communication.queues[queue].ordered) weakCauses.push(lastSend.get(queue)!);
        lastSend.set(queue, index);
        this.unread[queue].push(index);
      } else if (receives !== undefined) {
        const at = this.unread[queue].findIndex((send) => moments[send].firing.letter === moments[index].firing.letter);
        this.senders.set(index, this.unread[queue].splice(at, 1)[0]);
        causes.push(this.senders.get(index)!);
      }
      // A message that has not come yet might have come first.
      const awaited = control.events[index].alternatives.filter((rival) => duties[rival].receives !== undefined);
      return { ...event, causes, weakCauses, alternatives: unique([...event.alternatives, ...awaited]) };
    });
    this.run = { events };
  }

  partyOf(transition: number): string {
    return this.composition.parties[this.composition.duties[transition].party].name;
  }

  /** The step in the user's words. */
  wordsOf(transition: number): string {
    return this.isStart(transition)
      ? "start"
      : displayName(this.composition.net.skeleton.transitions[transition].origin);
  }

  private isStart(transition: number): boolean {
    return (this.composition.net.inscriptions[transition].action as { kind?: string } | undefined)?.kind === "start";
  }

  /** The events at which these transitions fire. */
  eventsOf(transitions: readonly number[]): number[] {
    const wanted = new Set(transitions);
    return indicesWhere(this.moments, ({ transition }) => wanted.has(transition));
  }

  /** The party's last step that people know of, or else its last. None if it has not moved. */
  lastOf(party: number): number[] {
    const { duties, net } = this.composition;
    const own = indicesWhere(this.moments, ({ transition }) => duties[transition].party === party);
    const known = own.filter((event) => !net.skeleton.transitions[this.moments[event].transition].silent);
    return (known.length > 0 ? known : own).slice(-1);
  }

  /** The transitions that have their control tokens at the end, one of which lies on the places. */
  waitingAt(places: readonly number[]): number[] {
    const { rules, consumers } = this.space.structure;
    return unique(places.flatMap((place) => consumers[place])).filter((each) => isEnabled(rules[each], this.marking));
  }

  showLetter(letter: Term): string {
    const { queues, setting } = this.space;
    const values = queues.valuesOf(letter).map((value) => setting.meaning.show(value) ?? "?");
    const { name } = this.composition.messages[queues.messageOf(letter)];
    return values.length === 0 ? name : `${name}(${values.join(", ")})`;
  }

  contentOf(queue: number, values = this.values): QueueContent {
    const { queues } = this.space;
    const messages = queues.lettersIn(queue, values).map((letter) => this.showLetter(letter));
    return { name: queues.communication.queues[queue].name, messages };
  }

  chart(): ChartStep[] {
    const { net, duties, messages, parties } = this.composition;
    const { meaning } = this.space.setting;
    const named = new Map<number, Map<number, string>>();
    return this.moments.flatMap((moment, event): ChartStep[] => {
      const { transition, firing } = moment;
      const values = valuesAfter(this.space, moment);
      const { sends, receives, delay, marks, party } = duties[transition];
      const { silent, origin } = net.skeleton.transitions[transition];
      const message = messages[sends ?? receives ?? -1];
      const isProc = this.composition.language === "proc";
      const names = cached(named, party, () => new Map([...parties[party].variables].map(([name, at]) => [at, name])));
      const set = net.inscriptions[transition].writes.flatMap((variable) => {
        const [name, value] = [names.get(variable), meaning.show(values[variable])];
        return name === undefined || /^\(|\sat \d/.test(name) || value === undefined || value === "null"
          ? []
          : [[name, value]];
      });

      if (message === undefined && (silent || (this.isStart(transition) && set.length === 0))) return [];
      const kind = message
        ? sends === undefined
          ? "receive"
          : "send"
        : delay
          ? "delay"
          : marks && isProc
            ? "mark"
            : "step";
      const step: ChartStep = {
        event,
        party: parties[party].name,
        name: this.wordsOf(transition),
        kind,
        line: origin.line,
        time: this.times?.[event],
        ...(set.length > 0 && { values: Object.fromEntries(set) }),
      };
      if (message === undefined) return [step];
      const partner = parties[sends === undefined ? message.from : message.to].name;
      const queue = this.contentOf(this.space.queues.usedBy[transition], values);
      return [{ ...step, message: this.showLetter(firing.letter!), partner, queue, sentAt: this.senders.get(event) }];
    });
  }
}
