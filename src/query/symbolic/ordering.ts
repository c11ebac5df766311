import { lists, unique } from "../../core/arrays.js";
import { Random } from "../../core/random.js";
import type { Structure } from "../../net/structure.js";

/** Per transition, the units that it touches. */
type Links = readonly (readonly number[])[];

const FORCE_ROUNDS = 60;

/**
 * The units from the lowest level to the highest. A diagram stays small if the units of each transition lie close
 * together. No way to that end wins on all nets, so each `variant` takes another.
 */
export function ordered({ rules }: Structure, units: readonly number[][], variant: number): number[][] {
  const unitOf: number[] = [];
  units.forEach((places, unit) => places.forEach((place) => (unitOf[place] = unit)));
  const touched = rules.map(({ inputs, outputs, limits }) =>
    unique([...inputs, ...outputs, ...limits].map(({ place }) => unitOf[place])).sort((left, right) => left - right),
  );
  const links = [...new Map(touched.filter(({ length }) => length > 1).map((link) => [link.join(), link])).values()];
  const someUnit = new Random(variant).below(units.length);
  const start =
    variant % 2 === 0
      ? byForce([...units.keys()], links)
      : byNarrowFront(units.length, links, byNarrowFront(units.length, links, someUnit).at(-1)!);
  const order = sifted(start, links);
  if (tops(order, links) > tops(order.toReversed(), links) !== Boolean(variant & 2)) order.reverse();
  return order.map((unit) => units[unit]);
}

function positionsOf(order: readonly number[]): Int32Array {
  const positions = new Int32Array(order.length);
  order.forEach((unit, position) => (positions[unit] = position));
  return positions;
}

/** The sum of the highest positions of the links. */
function tops(order: readonly number[], links: Links): number {
  const positions = positionsOf(order);
  return links.reduce((sum, link) => sum + link.reduce((top, unit) => Math.max(top, positions[unit]), 0), 0);
}

function span(order: readonly number[], links: Links): number {
  return tops(order, links) + tops(order.toReversed(), links) - links.length * (order.length - 1);
}

function linksByUnit(size: number, links: Links): number[][] {
  const linksOf = lists(size);
  links.forEach((link, index) => link.forEach((unit) => linksOf[unit].push(index)));
  return linksOf;
}

/** FORCE (Aloul, Markov and Sakallah): each unit moves to the mean of the centres of its links. */
function byForce(start: number[], links: Links): number[] {
  const linksOf = linksByUnit(start.length, links);
  let best = start;
  let least = span(start, links);
  for (let round = 0, order = start; round < FORCE_ROUNDS; round++) {
    const positions = positionsOf(order);
    const centres = links.map((link) => link.reduce((sum, unit) => sum + positions[unit], 0) / link.length);
    const pulls = linksOf.map((own, unit) =>
      own.length === 0 ? positions[unit] : own.reduce((sum, link) => sum + centres[link], 0) / own.length,
    );
    order = order.toSorted((left, right) => pulls[left] - pulls[right]);
    const length = span(order, links);
    if (length < least) [best, least] = [order, length];
  }
  return best;
}

/** Takes next the unit that opens the fewest links and closes the most, in the manner of Sloan. */
function byNarrowFront(size: number, links: Links, first: number): number[] {
  const linksOf = linksByUnit(size, links);
  const left = links.map(({ length }) => length);
  const scores = Float64Array.from(linksOf, ({ length }) => -length);
  const touchedAt = new Int32Array(size);
  const order: number[] = [];
  for (let unit = first; unit >= 0;) {
    order.push(unit);
    scores[unit] = -Infinity;
    for (const link of linksOf[unit]) {
      const gain = Number(left[link] === links[link].length) + Number(--left[link] === 1);
      if (gain > 0)
        for (const other of links[link]) {
          scores[other] += gain;
          touchedAt[other] = order.length;
        }
    }
    unit = -1;
    for (let other = 0, best = -Infinity; other < size; other++) {
      const score = scores[other] + (touchedAt[other] > 0 ? 1e6 + touchedAt[other] / size : 0);
      if (score > best) {
        unit = other;
        best = score;
      }
    }
  }
  return order;
}

/** Moves each unit in turn to where the links are shortest in all. */
function sifted(start: number[], links: Links): number[] {
  const order = [...start];
  const size = order.length;
  const positions = positionsOf(order);
  const cut = new Int32Array(size + 1);
  for (let round = 0, isBetter = true; round < 12 && isBetter; round++) {
    isBetter = false;
    for (const unit of [...order]) {
      // Without the unit, gap g lies below the unit at position g.
      const from = positions[unit];
      cut.fill(0);
      const slope = new Int32Array(size + 1);
      let cost = 0;
      for (let link = 0; link < links.length; link++) {
        let low = size,
          high = -1,
          has = false;
        for (const other of links[link]) {
          if (other === unit) {
            has = true;
            continue;
          }
          const at = positions[other] - Number(positions[other] > from);
          if (at < low) low = at;
          if (at > high) high = at;
        }
        if (!has) {
          cut[low + 1]++;
          cut[high + 1]--;
        } else {
          cost += low;
          slope[1]--;
          slope[low + 1]++;
          slope[high + 2]++;
        }
      }
      let best = from,
        least = Infinity;
      for (let gap = 0, crossing = 0, rise = 0; gap < size; gap++) {
        crossing += cut[gap];
        cost += rise += slope[gap];
        const total = cost + crossing - (gap === from ? 0.5 : 0);
        if (total < least) {
          best = gap;
          least = total;
        }
      }
      if (best === from) continue;
      isBetter = true;
      order.splice(best, 0, ...order.splice(from, 1));
      for (let at = Math.min(best, from); at <= Math.max(best, from); at++) positions[order[at]] = at;
    }
  }
  return order;
}
