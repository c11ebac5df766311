import { cached, indicesWhere, unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Arc, Net } from "../../net/net.js";
import { showExpression, type Expression } from "../expression.js";
import { Claim } from "./claims.js";

/** What one transition has to do with the data. Variables go by the names in the conditions. */
export interface DataUse {
  /** It can only happen if this holds. */
  readonly needs?: Expression;
  /** The steps that share this are the ways of one decision, of which some can always be taken. */
  readonly choice?: unknown;
  readonly changes?: (variable: string) => boolean;
  /** These hold after it, such as `x == 5` after an assignment. */
  readonly ensures?: readonly Expression[];
}

/** A place for each fact, marked while the fact is known, and the arcs that keep steps from contradicting it. */
export interface Memory {
  readonly facts: readonly string[];
  /** Per transition, indices of facts. It empties those that it `clears`, and then marks those that it `sets`. */
  readonly steps: readonly { readonly unless: number[]; readonly clears: number[]; readonly sets: number[] }[];
}

/** Every two facts are compared, so a model with more keeps all its conditions free. */
const MOST_FACTS = 600;
/** Steps of the search for facts that would bar every way of a decision. */
const MOST_TRIES = 10_000;

/** Undefined if no decision can contradict an earlier one. */
export function memoryOf(uses: readonly DataUse[], budget?: Budget): Memory | undefined {
  const numbers = new Map<string, number>();
  const claims: Claim[] = [];
  const numberOf = (fact: Expression): number =>
    cached(numbers, showExpression(fact), () => claims.push(new Claim(fact)) - 1);
  const needed = uses.map(({ needs }) => needs && numberOf(needs));
  const ensured = uses.map(({ ensures = [] }) => ensures.map(numberOf));
  if (claims.length > MOST_FACTS) return undefined;
  const rivals = rivalsOf(claims, budget);

  const choices = new Map<unknown, number[]>();
  uses.forEach(({ choice }, step) => choice !== undefined && cached(choices, choice, () => []).push(step));
  const makers = claims.map(() => new Set<unknown>());
  uses.forEach(({ choice }, step) => {
    if (needed[step] !== undefined) makers[needed[step]].add(choice);
    for (const fact of ensured[step]) makers[fact].add(step);
  });
  const barring = needed.map((fact) => (fact === undefined ? [] : [...rivals[fact]]));
  for (const steps of choices.values()) {
    if (
      !canBarAll(
        steps.map((step) => barring[step]),
        rivals,
      )
    )
      continue;
    for (const step of steps) [barring[step], needed[step]] = [[], undefined];
  }
  // A decision that only its own outcomes concern can come out otherwise only after a change.
  const isForeign = (fact: number, step: number): boolean =>
    [...makers[fact]].some((maker) => maker !== uses[step].choice);
  const unless = barring.map((facts, step) => facts.filter((fact) => isForeign(fact, step)));
  const kept = unique(unless.flat());
  if (kept.length === 0) return undefined;

  const placeOf = new Map(kept.map((fact, place) => [fact, place]));
  const places = (facts: readonly (number | undefined)[]): number[] =>
    facts.flatMap((fact) => placeOf.get(fact!) ?? []);
  const steps = uses.map(({ changes }, step) => {
    if (step % 256 === 0) budget?.check();
    const stale = changes ? indicesWhere(kept, (fact) => claims[fact].variables.some(changes)) : [];
    const sets = [
      ...new Set([...places([needed[step]]).filter((place) => !stale.includes(place)), ...places(ensured[step])]),
    ];
    return { unless: places(barring[step]), clears: unique([...stale, ...sets]), sets };
  });
  return { facts: kept.map((fact) => claims[fact].text), steps };
}

export function factOrigin(fact: string): Origin {
  return { id: `(known: ${fact.replace(/\0\d+/g, "").replaceAll("`", "")})` };
}

/** The net with the memory's places after its own. Its transitions keep their numbers. */
export function withMemory(net: Net, { facts, steps }: Memory): Net {
  const first = net.places.length;
  const places = facts.map((fact, index) => ({ id: `(fact ${index + 1})`, origin: factOrigin(fact), tokens: 0 }));
  const arcs = steps.flatMap(({ unless, clears, sets }, transition) => {
    const laid = (kind: Arc["kind"], list: readonly number[]): Arc[] =>
      list.map((place) => ({ kind, place: first + place, transition, weight: 1 }));
    return [...laid("inhibitor", unless), ...laid("reset", clears), ...laid("output", sets)];
  });
  return {
    ...net,
    places: [...net.places, ...places],
    arcs: [...net.arcs, ...arcs],
    finalMarkings: net.finalMarkings.map((marking) => Float64Array.from([...marking, ...facts.map(() => 0)])),
  };
}

/** Per claim, those that contradict it. One that can never hold has none, and is left free. */
function rivalsOf(claims: readonly Claim[], budget?: Budget): Set<number>[] {
  const rivals = claims.map(() => new Set<number>());
  const bySubject = new Map<string, number[]>();
  claims.forEach((claim, fact) => {
    budget?.check();
    if (claim.variables.length === 0 || claim.contradicts(claim)) return;
    const lists = [...claim.subjects.keys()].map((subject) => cached(bySubject, subject, () => []));
    for (const other of new Set(lists.flat())) {
      if (!claim.contradicts(claims[other])) continue;
      rivals[fact].add(other);
      rivals[other].add(fact);
    }
    for (const list of lists) list.push(fact);
  });
  return rivals;
}

/** Whether facts that can be known together may bar each way, which would show as a deadlock that is none. */
function canBarAll(barring: readonly (readonly number[])[], rivals: readonly ReadonlySet<number>[]): boolean {
  const pending = [{ way: 0, known: [] as number[] }];
  for (let tries = 0; pending.length > 0; tries++) {
    const { way, known } = pending.pop()!;
    if (way === barring.length || tries > MOST_TRIES) return true;
    if (barring[way].some((fact) => known.includes(fact))) pending.push({ way: way + 1, known });
    else {
      for (const fact of barring[way])
        if (!known.some((other) => rivals[fact].has(other))) pending.push({ way: way + 1, known: [...known, fact] });
    }
  }
  return false;
}
