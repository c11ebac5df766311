import { cached, lists, unique } from "../../core/arrays.js";
import { Random } from "../../core/random.js";
import type { Amount, Structure } from "../../net/structure.js";

/** Units that a transition ties together. */
interface Link {
  readonly units: readonly number[];
  weight: number;
}

const FORCE_ROUNDS = 40;
const SIFTING_ROUNDS = 10;
/** Entries that sifting may read: about a tenth of a second. */
const SIFTING_EFFORT = 20_000_000;
/** Reading a place ties less than changing it, so all links that include reads weigh this part of the others. */
const READS_WEIGHT = 0.3;

/**
 * The units from the lowest level to the highest. A diagram stays small if few links cross each cut between levels.
 * No way to that end wins on all nets, so each `variant` takes another.
 */
export function ordered(structure: Structure, units: readonly number[][], variant: number): number[][] {
  const links = linksOf(structure, units);
  const size = units.length;
  const farEnd = (): number => byNarrowFront(size, links, new Random(variant).below(size)).at(-1)!;
  const start = variant === 0 ? [...units.keys()] : byNarrowFront(size, links, farEnd());
  const order = sifted(variant % 2 === 0 ? byForce(start, links) : start, links);
  // Saturation tends to gain from transitions that stay low.
  if (tops(order, links) > tops(order.toReversed(), links)) order.reverse();
  return order.map((unit) => units[unit]);
}

function linksOf({ rules }: Structure, units: readonly number[][]): Link[] {
  const unitOf: number[] = [];
  units.forEach((places, unit) => places.forEach((place) => (unitOf[place] = unit)));
  const links = new Map<string, Link>();
  const add = (amounts: readonly Amount[]): void => {
    const tied = unique(amounts.map(({ place }) => unitOf[place])).sort((left, right) => left - right);
    if (tied.length > 1) cached(links, tied.join(), () => ({ units: tied, weight: 1 / (tied.length - 1) }));
  };
  for (const { changes } of rules) add(changes);
  const changing = links.size;
  for (const { inputs, outputs, limits } of rules) add([...inputs, ...outputs, ...limits]);
  const reading = [...links.values()].slice(changing);
  for (const link of reading) link.weight *= READS_WEIGHT * Math.min(1, Math.max(changing, 1) / reading.length);
  return [...links.values()];
}

function positionsOf(order: readonly number[]): Int32Array {
  const positions = new Int32Array(order.length);
  order.forEach((unit, position) => (positions[unit] = position));
  return positions;
}

/** The weighted sum of the links' highest positions. With that of the reverse order, it tells their total length. */
function tops(order: readonly number[], links: readonly Link[]): number {
  const positions = positionsOf(order);
  return links.reduce(
    (sum, { units, weight }) => sum + weight * units.reduce((top, unit) => Math.max(top, positions[unit]), 0),
    0,
  );
}

function linksByUnit(size: number, links: readonly Link[]): number[][] {
  const byUnit = lists(size);
  links.forEach(({ units }, link) => units.forEach((unit) => byUnit[unit].push(link)));
  return byUnit;
}

/** FORCE (Aloul, Markov and Sakallah): each unit moves to the mean of the centres of its links. */
function byForce(start: number[], links: readonly Link[]): number[] {
  const byUnit = linksByUnit(start.length, links);
  let best = start;
  for (let round = 0, order = start, least = Infinity; round < FORCE_ROUNDS; round++) {
    const length = tops(order, links) + tops(order.toReversed(), links);
    if (length < least) [best, least] = [order, length];
    const positions = positionsOf(order);
    const centres = links.map(({ units }) => units.reduce((sum, unit) => sum + positions[unit], 0) / units.length);
    const pulls = byUnit.map((own, unit) => {
      const weight = own.reduce((sum, link) => sum + links[link].weight, 0);
      return weight === 0
        ? positions[unit]
        : own.reduce((sum, link) => sum + links[link].weight * centres[link], 0) / weight;
    });
    order = order.toSorted((left, right) => pulls[left] - pulls[right]);
  }
  return best;
}

/** Takes next the neighbour that opens the fewest links and closes the most, in the manner of Sloan. */
function byNarrowFront(size: number, links: readonly Link[], first: number): number[] {
  const byUnit = linksByUnit(size, links);
  const unplaced = links.map(({ units }) => units.length);
  const gains = byUnit.map((own) => -own.reduce((sum, link) => sum + links[link].weight, 0));
  /** When a link last reached each unit. */
  const reachedAt = new Int32Array(size);
  const waiting = new Set(byUnit.keys());
  const order: number[] = [];
  for (let unit = first; waiting.delete(unit);) {
    order.push(unit);
    for (const link of byUnit[unit]) {
      const { units, weight } = links[link];
      const gain = weight * (Number(unplaced[link] === units.length) + Number(--unplaced[link] === 1));
      for (const other of gain > 0 ? units : []) {
        gains[other] += gain;
        reachedAt[other] = order.length;
      }
    }
    const isBetter = (one: number, other: number): boolean =>
      (Math.sign(reachedAt[one]) - Math.sign(reachedAt[other]) ||
        gains[one] - gains[other] ||
        reachedAt[one] - reachedAt[other]) > 0;
    unit = -1;
    for (const other of waiting) if (unit < 0 || isBetter(other, unit)) unit = other;
  }
  return order;
}

/** Moves each unit in turn to where the cuts cost least. A cut costs the square of its weight, so the widest count most. */
function sifted(order: number[], links: readonly Link[]): number[] {
  const size = order.length;
  const positions = positionsOf(order);
  /** Per gap between the other units, by how much more crosses it than the gap before: with the unit below, and above. */
  const withUnitBelow = new Float64Array(size + 1);
  const withUnitAbove = new Float64Array(size + 1);
  const bestGap = (unit: number): number => {
    const from = positions[unit];
    withUnitBelow.fill(0);
    withUnitAbove.fill(0);
    for (const { units, weight } of links) {
      let low = size;
      let high = 0;
      let isOwn = false;
      for (let index = 0; index < units.length; index++) {
        const position = positions[units[index]];
        if (position === from) isOwn = true;
        else {
          const gapAbove = position > from ? position : position + 1;
          if (gapAbove < low) low = gapAbove;
          if (gapAbove > high) high = gapAbove;
        }
      }
      withUnitBelow[isOwn ? 0 : low] += weight;
      withUnitBelow[high] -= weight;
      withUnitAbove[low] += weight;
      withUnitAbove[isOwn ? size : high] -= weight;
    }
    let best = from;
    for (let gap = 0, below = 0, above = 0, cost = 0, least = Infinity; gap < size; gap++) {
      cost += (above += withUnitAbove[gap]) ** 2;
      const total = cost + (gap === from ? 0 : 1e-6);
      if (total < least) [best, least] = [gap, total];
      cost -= (below += withUnitBelow[gap]) ** 2;
    }
    return best;
  };
  const effortAUnit = links.reduce((sum, { units }) => sum + units.length, size);
  for (let round = 0, effort = SIFTING_EFFORT, hasMoved = true; round < SIFTING_ROUNDS && hasMoved; round++) {
    hasMoved = false;
    for (const unit of order.slice()) {
      if ((effort -= effortAUnit) < 0) return order;
      const [from, to] = [positions[unit], bestGap(unit)];
      hasMoved ||= to !== from;
      order.splice(to, 0, ...order.splice(from, 1));
      for (let at = Math.min(from, to); at <= Math.max(from, to); at++) positions[order[at]] = at;
    }
  }
  return order;
}
