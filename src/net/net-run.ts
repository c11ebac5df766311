import { cached, unique } from "../core/arrays.js";
import type { Run, RunEvent } from "../core/run.js";
import { initialMarking, type Marking, type Net } from "./net.js";
import { fire, isEnabled, type Rule, type Structure } from "./structure.js";

/** The tokens that one event put on a place. The producer of initial tokens is -1. */
export interface Delivery {
  readonly producer: number;
  readonly tokens: number;
  /** How many are still there at the end. */
  left: number;
  /** The event that took the last of them. */
  consumer?: number;
}

/** The partially ordered run of a firing sequence, with the history of each place. */
export interface NetRun extends Run {
  readonly net: Net;
  readonly marking: Marking;
  readonly deliveries: readonly (readonly Delivery[])[];
}

/** Most places of a long run have no delivery or one, and most events no weak cause and no alternative. */
const NO_DELIVERIES: Delivery[] = [];
const NONE: readonly number[] = [];

/**
 * Fires `path` from the initial marking; older tokens are taken first. An event that tests or resets a place keeps
 * its order with all others that touch it, so every order of a causally closed part of the run can fire.
 */
export function runOf(structure: Structure, path: readonly number[]): NetRun {
  const { net, rules, monotone } = structure;
  const marking = initialMarking(net);
  const deliveries = net.places.map((): Delivery[] => NO_DELIVERIES);
  const oldest = new Int32Array(marking.length);
  const lastToTest = new Int32Array(marking.length).fill(-1);
  const touchedSince = new Map<number, number[]>();
  const rivalsOf = rivalFinder(structure);
  const deliver = (place: number, producer: number, tokens: number): void => {
    const delivery = { producer, tokens, left: tokens, consumer: undefined };
    if (deliveries[place] === NO_DELIVERIES) deliveries[place] = [delivery];
    else deliveries[place].push(delivery);
  };
  const take = (place: number, tokens: number, consumer: number, causes: number[]): void => {
    for (let wanted = tokens; wanted > 0 && oldest[place] < deliveries[place].length;) {
      const delivery = deliveries[place][oldest[place]];
      const taken = Math.min(wanted, delivery.left);
      wanted -= taken;
      delivery.left -= taken;
      if (delivery.producer >= 0) causes.push(delivery.producer);
      if (delivery.left > 0) continue;
      delivery.consumer = consumer;
      oldest[place]++;
    }
  };
  marking.forEach((tokens, place) => tokens > 0 && deliver(place, -1, tokens));

  const keepOrder = (event: number, { inputs, limits, changes }: Rule): readonly number[] => {
    const weakCauses: number[] = [];
    for (const amounts of [limits, changes, inputs]) {
      for (const amount of amounts) {
        const { place } = amount;
        if (monotone[place] || lastToTest[place] === event) continue;
        if (lastToTest[place] >= 0) weakCauses.push(lastToTest[place]);
        const touching = cached(touchedSince, place, () => []);
        if (amounts === limits || ("resets" in amount && amount.resets)) {
          for (const earlier of touching.splice(0)) weakCauses.push(earlier);
          lastToTest[place] = event;
        } else touching.push(event);
      }
    }
    return distinct(weakCauses);
  };
  const isMonotone = !monotone.includes(false);

  const events = path.map((action, event): RunEvent => {
    const { inputs, outputs, changes } = rules[action];
    if (!isEnabled(rules[action], marking)) throw new Error(`The witness does not replay at step ${event + 1}.`);
    const alternatives = rivalsOf(action, marking);
    const causes: number[] = [];
    for (const { place, tokens } of inputs) take(place, tokens, event, causes);
    for (const { place, resets } of changes) if (resets) take(place, Infinity, event, []);
    for (const { place, tokens } of outputs) deliver(place, event, tokens);
    fire(structure, action, marking);
    return {
      action,
      origin: net.transitions[action].origin,
      causes: distinct(causes),
      weakCauses: isMonotone ? NONE : keepOrder(event, rules[action]),
      alternatives,
    };
  });
  return { net, events, marking, deliveries };
}

function distinct(events: readonly number[]): readonly number[] {
  return events.length === 0 ? NONE : events.length === 1 ? [events[0]] : unique(events);
}

/** The other enabled transitions that want a transition's inputs, or that it may stop by filling or emptying a place. */
function rivalFinder({
  rules,
  consumers,
  monotone,
}: Structure): (transition: number, marking: Marking) => readonly number[] {
  const fearing = new Map<number, number[]>();
  for (let transition = 0; transition < rules.length; transition++) {
    for (const { place } of rules[transition].limits) cached(fearing, place, () => []).push(transition);
  }
  const seenAt = new Int32Array(rules.length);
  let asked = 0;
  const add = (rivals: number[], others: readonly number[], marking: Marking): void => {
    for (const other of others) {
      if (seenAt[other] !== asked && isEnabled(rules[other], marking)) rivals.push(other);
      seenAt[other] = asked;
    }
  };
  return (transition, marking) => {
    const rivals: number[] = [];
    seenAt[transition] = ++asked;
    for (const { place } of rules[transition].inputs) add(rivals, consumers[place], marking);
    for (const { place, tokens, resets } of rules[transition].changes) {
      if (resets) add(rivals, consumers[place], marking);
      if (tokens > 0 && !monotone[place]) add(rivals, fearing.get(place) ?? NONE, marking);
    }
    return rivals.length === 0 ? NONE : rivals.slice();
  };
}

/** The events that put the tokens now lying on the places, oldest first within a place. */
export function holders(run: NetRun, places: readonly number[]): number[] {
  return places.flatMap((place) =>
    run.deliveries[place].filter(({ left, producer }) => left > 0 && producer >= 0).map(({ producer }) => producer),
  );
}
