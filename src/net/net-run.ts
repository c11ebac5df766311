import { cached, lists, unique } from "../core/arrays.js";
import type { Run, RunEvent } from "../core/run.js";
import { initialMarking, type Marking, type Net } from "./net.js";
import { fire, isEnabled, type Structure } from "./structure.js";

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

/**
 * Fires `path` from the initial marking; older tokens are taken first. An event that tests or resets a place keeps
 * its order with all others that touch it, so every order of a causally closed part of the run can fire.
 */
export function runOf(structure: Structure, path: readonly number[]): NetRun {
  const { net, rules, monotone } = structure;
  const marking = initialMarking(net);
  const deliveries = lists<Delivery>(marking.length);
  const oldest = new Int32Array(marking.length);
  const lastToTest = new Int32Array(marking.length).fill(-1);
  const touchedSince = lists(marking.length);
  const rivalsOf = rivalFinder(structure);
  const deliver = (place: number, producer: number, tokens: number): number =>
    deliveries[place].push({ producer, tokens, left: tokens });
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

  const events = path.map((action, event): RunEvent => {
    const { inputs, outputs, limits, changes } = rules[action];
    if (!isEnabled(rules[action], marking)) throw new Error(`The witness does not replay at step ${event + 1}.`);
    const alternatives = rivalsOf(action).filter((rival) => isEnabled(rules[rival], marking));
    const causes: number[] = [];
    const weakCauses: number[] = [];
    for (const { place, tokens } of inputs) take(place, tokens, event, causes);
    for (const { place, resets } of changes) if (resets) take(place, Infinity, event, []);
    for (const { place, tokens } of outputs) deliver(place, event, tokens);
    for (const amounts of [limits, changes, inputs]) {
      for (const amount of amounts) {
        const { place } = amount;
        if (monotone[place] || lastToTest[place] === event) continue;
        if (lastToTest[place] >= 0) weakCauses.push(lastToTest[place]);
        if (amounts === limits || ("resets" in amount && amount.resets)) {
          for (const earlier of touchedSince[place].splice(0)) weakCauses.push(earlier);
          lastToTest[place] = event;
        } else touchedSince[place].push(event);
      }
    }
    fire(structure, action, marking);
    return {
      action,
      origin: net.transitions[action].origin,
      causes: distinct(causes),
      weakCauses: distinct(weakCauses),
      alternatives,
    };
  });
  return { net, events, marking, deliveries };
}

function distinct(events: number[]): number[] {
  return events.length < 2 ? events : unique(events);
}

/** The other transitions that want a transition's inputs, or that it may stop by filling or emptying a place. */
function rivalFinder({ rules, consumers, monotone }: Structure): (transition: number) => number[] {
  const fearing = new Map<number, number[]>();
  rules.forEach(({ limits }, transition) => {
    for (const { place } of limits) cached(fearing, place, () => []).push(transition);
  });
  return (transition) => {
    const rivals: number[] = [];
    const add = (others: readonly number[]): void =>
      others.forEach((other) => other !== transition && rivals.push(other));
    for (const { place } of rules[transition].inputs) add(consumers[place]);
    for (const { place, tokens, resets } of rules[transition].changes) {
      if (resets) add(consumers[place]);
      if (tokens > 0 && !monotone[place]) add(fearing.get(place) ?? []);
    }
    return distinct(rivals);
  };
}

/** The events that put the tokens now lying on the places, oldest first within a place. */
export function holders(run: NetRun, places: readonly number[]): number[] {
  return places.flatMap((place) =>
    run.deliveries[place].filter(({ left, producer }) => left > 0 && producer >= 0).map(({ producer }) => producer),
  );
}
