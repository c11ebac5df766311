/**
 * Positive place-based non-interference (Busi and Gorrieri). A place is causal if a high transition can serve it
 * for a low one, and a conflict place if a high transition can take what a low one would use; in both cases no other
 * transition serves the place between the two. Each candidate is a question of reachability in a net with a monitor.
 */
import { indicesWhere, lists, unique } from "../../core/arrays.js";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { Fault } from "../../explain/fault.js";
import { toCondition } from "../../net/conditions.js";
import { atLeast, type Formula, type Predicate } from "../../logic/formula.js";
import { quotedPlaces, quotedTransitions } from "../../net/names.js";
import type { Arc, Net, Place } from "../../net/net.js";
import { compile, isEnabled, replay, type Structure } from "../../net/structure.js";
import { NetSpace } from "../../query/net-space.js";
import type { Answer, Method } from "../../query/portfolio/attempt.js";
import { predicateGoal, reach, reachBySweeping } from "../../query/reach.js";
import { abstracted } from "../../query/temporal/atoms.js";
import type { Behaviour } from "../../query/temporal/behaviour.js";
import { conditionTests } from "../../query/temporal/replay.js";
import { proved, searchProof, undecided, type Decision } from "../decision.js";
import { reachByPortfolio } from "../portfolio.js";
import { behaviourFault } from "./behaviour-fault.js";
import { transitionsNamed } from "./fairness.js";

/**
 * Each candidate first gets a search of this many states, and then the portfolio for more and more seconds, so that a
 * hard one does not hide an easy one.
 */
const FIRST_STATES = 2_000;
const FIRST_SECONDS = 0.25;
/** Once the verdict stands, the portfolio may look for further findings this long, and for this part of the time left. */
const FURTHER_SECONDS = 5;
const FURTHER_PART = 0.25;
const MOST_FINDINGS = 50;

interface Candidate {
  readonly kind: "causal" | "conflict";
  readonly place: number;
  readonly high: readonly number[];
  readonly low: readonly number[];
  /** The transitions that serve the place for the low ones: they put tokens on it or, if it inhibits, take them. */
  readonly serving: readonly number[];
}

export async function decideNoninterference(space: NetSpace, names: readonly string[] = []): Promise<Decision> {
  if (names.length === 0) throw new InputError("Noninterference needs --high, with the transitions that are secret.");
  const high = new Set(transitionsNamed(space.net, names, "--high").flatMap(({ members }) => members));
  const faults = new Map<string, Fault>();
  const keyOf = ({ kind, place }: Candidate): string => `${kind} ${space.net.places[place].origin.id}`;
  let open = candidates(space.structure, high);
  const { budget, reduces } = space;
  const methods = new Set<Method>(open.length === 0 ? ["structure"] : searchProof(reduces));
  const stopped = await withinBudget(async () => {
    let further: Budget | undefined;
    for (let round = 0; open.length > 0; round++) {
      for (const candidate of open) {
        if (faults.size >= MOST_FINDINGS) return;
        if (round > 0 && faults.size > 0)
          further ??= budget.slice(Math.min(FURTHER_SECONDS, budget.secondsLeft * FURTHER_PART));
        (further ?? budget).check();
        const isKnown = faults.has(keyOf(candidate));
        const found = isKnown ? [] : await use(space, candidate, round, further ?? budget);
        if (found === undefined) continue;
        open = open.filter((other) => other !== candidate);
        if ("path" in found) faults.set(keyOf(candidate), found);
        else for (const method of found) methods.add(method);
      }
    }
  });
  if (faults.size > 0) return { verdict: "violated", faults: [...faults.values()], mayHideFaults: open.length > 0 };
  if (stopped instanceof OutOfBudget) return undecided(stopped);
  return proved([...methods]);
}

function candidates({ net, rules, consumers, producers }: Structure, high: ReadonlySet<number>): Candidate[] {
  const [limited, emptying, filling] = [0, 1, 2].map(() => lists(net.places.length));
  rules.forEach(({ limits, changes }, transition) => {
    for (const { place } of limits) limited[place].push(transition);
    for (const { place, tokens, resets } of changes) {
      if (resets || tokens < 0) emptying[place].push(transition);
      if (tokens > 0) filling[place].push(transition);
    }
  });
  const found: Candidate[] = [];
  const add = (
    place: number,
    users: readonly number[],
    serving: readonly number[],
    hindering: readonly number[],
  ): void => {
    const low = users.filter((transition) => !high.has(transition));
    for (const [kind, others] of [["causal", serving] as const, ["conflict", hindering] as const]) {
      const secret = others.filter((transition) => high.has(transition));
      if (low.length > 0 && secret.length > 0) found.push({ kind, place, high: secret, low, serving });
    }
  };
  net.places.forEach((_, place) => {
    add(place, consumers[place], producers[place], unique([...consumers[place], ...emptying[place]]));
    add(place, limited[place], emptying[place], filling[place]);
  });
  return found;
}

function withPlaces({ places, transitions, arcs }: Net, tokens: readonly number[], more: readonly Arc[]): Net {
  const added = tokens.map((count, index): Place => ({
    id: `monitor ${index}`,
    origin: { id: "monitor" },
    tokens: count,
  }));
  return { places: [...places, ...added], transitions, arcs: [...arcs, ...more], finalMarkings: [] };
}

function arc(kind: Arc["kind"], place: number, transition: number, weight = 1): Arc {
  return { kind, place, transition, weight };
}

/** Nothing if the round's effort does not tell. */
async function reachInRound(space: NetSpace, goal: Predicate, round: number): Promise<Answer | undefined> {
  if (round > 0 && space.reduces) return reachByPortfolio(space, goal);
  let path = await reach(space, predicateGoal(space, goal), FIRST_STATES * 4 ** round);
  if (path === "undecided" && space.reduces && space.net.transitions.length >= NetSpace.leastLarge)
    path = await reachBySweeping(space, goal);
  if (path === "undecided") return undefined;
  return path === "unreachable" ? { value: false, methods: [] } : { value: true, methods: [], path };
}

/**
 * A run that uses the place, or what proves that there is none; nothing if the round does not tell.
 * A copy of a high transition arms the monitor, once: it fires as the original does or, for a conflict, only could.
 */
async function use(
  space: NetSpace,
  candidate: Candidate,
  round: number,
  budget: Budget,
): Promise<Fault | readonly Method[] | undefined> {
  const { net, structure } = space;
  const { kind, high, low, serving } = candidate;
  const [idle, armed] = [net.places.length, net.places.length + 1];
  const first = net.transitions.length;
  const copyOf = new Map(high.map((transition, index) => [transition, first + index]));
  const acting = net.arcs.flatMap((one) =>
    copyOf.has(one.transition) ? [{ ...one, transition: copyOf.get(one.transition)! }] : [],
  );
  const testing = [...copyOf].flatMap(([transition, copy]) => [
    ...structure.rules[transition].inputs.flatMap(({ place, tokens }) => [
      arc("input", place, copy, tokens),
      arc("output", place, copy, tokens),
    ]),
    ...structure.rules[transition].limits.map(({ place, tokens }) => arc("inhibitor", place, copy, tokens)),
  ]);
  const extended = withPlaces(
    net,
    [1, 0],
    [
      ...(kind === "causal" ? acting : testing),
      ...[...copyOf.values()].flatMap((copy) => [arc("input", idle, copy), arc("output", armed, copy)]),
      ...serving.map((transition) => arc("inhibitor", armed, transition)),
    ],
  );
  const transitions = [...net.transitions, ...high.map((transition) => net.transitions[transition])];
  const own = round > 0 && space.reduces ? budget.slice(FIRST_SECONDS * 4 ** (round - 1)) : budget;
  const monitored = new NetSpace({ ...extended, transitions }, own, space.reduces);
  // The low transition may itself serve the place, so it is asked for as it is in the net.
  const goal: Predicate = {
    op: "and",
    operands: [atLeast(armed, 1), toCondition(structure, { op: "fireable", transitions: low })],
  };
  const answer = await withinBudget(() => reachInRound(monitored, goal, round));
  space.states += monitored.states;
  if (answer instanceof OutOfBudget) {
    if (answer.stoppedBy !== "time") throw answer;
    return undefined;
  }
  const found = answer?.path;
  if (found === undefined) return answer?.methods;
  const at = found.findIndex((transition) => transition >= first);
  const secret = high[found[at] - first];
  const path = kind === "causal" ? found.with(at, secret) : found.toSpliced(at, 1);
  const end = replay(structure, space.initial, path)!;
  const observer = low.find((transition) => isEnabled(structure.rules[transition], end))!;
  return faultOf(space, candidate, [...path, observer], secret, at);
}

function faultOf(space: NetSpace, candidate: Candidate, path: readonly number[], secret: number, at: number): Fault {
  const { net, structure } = space;
  const { kind, place } = candidate;
  const observer = path.at(-1)!;
  const [high, low] = [secret, observer].map((transition) => quotedTransitions(structure, [transition]));
  const where = quotedPlaces(structure, [place]);
  const message =
    kind === "causal"
      ? `${low} reveals that the secret step ${high} has happened, which prepares ${where} for it`
      : `${low} reveals that the secret step ${high} has not happened, which competes with it for ${where}`;
  const elements = [net.places[place], net.transitions[secret], net.transitions[observer]].map(
    ({ origin }) => origin.id,
  );
  const offering = indicesWhere(path.slice(0, at), (transition) =>
    structure.rules[secret].inputs.some((input) => structure.producers[input.place].includes(transition)),
  ).slice(-structure.rules[secret].inputs.length);
  const events = kind === "causal" ? [at] : offering;
  return behaviourFault(
    space,
    behaviourOf(net, candidate),
    { path },
    { finding: "interference", message, elements, events, origin: kind === "causal" ? at : undefined },
  );
}

/** The use of the place in LTL, on the net with a flag that each transition sets or clears. */
function behaviourOf(net: Net, { kind, high, low, serving }: Candidate): Behaviour {
  const flag = net.places.length;
  // For a causal place the flag says that a high transition served it last; else, that the last step served it.
  const [clearing, setting] = kind === "causal" ? [serving, high] : [[...net.transitions.keys()], serving];
  const arcs = [...clearing.map((one) => arc("reset", flag, one)), ...setting.map((one) => arc("output", flag, one))];
  const structure = compile(withPlaces(net, [0], arcs));
  const both = (...operands: Formula[]): Formula => ({ op: "and", operands });
  const [isSet, canLow, canHigh]: Formula[] = [
    atLeast(flag, 1),
    { op: "fireable", transitions: low },
    { op: "fireable", transitions: high },
  ];
  const isClear: Formula = { op: "not", operand: isSet };
  const later: Formula = { op: "X", operand: { op: "U", left: isClear, right: both(isClear, canLow) } };
  const used = kind === "causal" ? both(isSet, canLow) : both(canHigh, { op: "or", operands: [canLow, later] });
  const { formula, atoms } = abstracted(structure, { op: "F", operand: used });
  return { structure, formula, atoms: conditionTests(structure, atoms) };
}
