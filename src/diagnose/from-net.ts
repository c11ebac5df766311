import { unique } from "../core/arrays.js";
import { displayName, type Origin } from "../core/origin.js";
import type { NetData, TransitionData } from "../formats/model.js";
import { conflictClusters } from "../net/clusters.js";
import { ColouredNetBuilder } from "../net/coloured/builder.js";
import type { Net } from "../net/net.js";
import { compile, type Rule, type Structure } from "../net/structure.js";
import { completionOf, markSources } from "../net/workflow.js";
import { E, type Action } from "../process/action.js";
import type { Expression } from "../process/expression.js";
import { variable } from "../process/expression.js";
import { START, Subject, type Traits } from "./subject.js";

const NO_DATA: TransitionData = { reads: [], writes: [] };

/**
 * A net as a process. A transition that writes variables is a service of those that it reads; any other is a trusted
 * check. A choice whose transitions look at variables is a decision on them, and the environment makes the others.
 * The variables that nothing writes are the inputs.
 * @param failing Transitions that are failed guards, such as a thrown error.
 */
export function subjectOfNet(given: Net, data?: NetData, failing?: ReadonlySet<number>): Subject {
  const net = markSources(given);
  const structure = compile(net);
  const dataOf = (transition: number): TransitionData => data?.transitions[transition] ?? NO_DATA;
  const accesses = net.transitions.map((_, transition) => dataOf(transition));
  const written = new Set(accesses.flatMap(({ writes }) => writes));
  const declared = data?.variables.map(({ name }) => name) ?? [];
  const names = unique([...declared, ...accesses.flatMap(({ reads }) => reads), ...written]);
  const builder = new ColouredNetBuilder<Action>();
  builder.variable("(E)", { id: "E" }, true);
  const variables = new Map(names.map((name) => [name, builder.variable(name, { id: name })]));
  const indices = (list: readonly string[]): number[] => list.map((name) => variables.get(name)!);
  const hasStart = net.transitions.some(({ origin }) => displayName(origin) === START);
  for (const place of net.places) builder.places.push(hasStart ? place : { ...place, tokens: 0 });

  const services = new Map<string, Traits>();
  const clusters = conflictClusters(structure);
  net.transitions.forEach(({ origin, silent }, transition) => {
    if (failing?.has(transition)) {
      const action: Action = { kind: "guard", condition: { kind: "literal", value: false }, outcome: true };
      return void builder.transition({ origin, action, from: [], to: [], writes: [E] });
    }
    const { reads, writes } = accesses[transition];
    const service = displayName(origin);
    const hasTwin = clusters[transition].some(
      (rival) => rival !== transition && displayName(net.transitions[rival].origin) === service,
    );
    const trusted = writes.length === 0 && services.get(service)?.trusted !== false;
    let action: Action = {
      kind: "invoke",
      service,
      args: reads.map(variable),
      targets: writes.map((name) => ({ name })),
    };
    if (service === START) action = { kind: "start" };
    else if (!silent) services.set(service, { trusted, checks: trusted && !hasTwin });
    else if (writes.length === 0) action = { kind: "route" };
    else {
      const items = writes.map((name): Expression => ({
        kind: "foreign",
        text: `${name} of ${service}`,
        args: reads.map(variable),
      }));
      const value: Expression = items.length === 1 ? items[0] : { kind: "tuple", items };
      action = { kind: "assign", targets: writes.map((name) => ({ name })), value };
    }
    builder.transition({ origin, silent, action, from: [], to: [], reads: indices(reads), writes: indices(writes) });
  });

  const decided = new Set<number>();
  clusters.forEach((cluster, transition) => {
    const read = cluster[0] === transition ? decidingVariables(structure, cluster, accesses, variables) : [];
    if (read.length === 0) return;
    for (const rival of cluster) decided.add(rival);
    const texts = cluster.map((rival) => accesses[rival].guard ?? `takes ${net.transitions[rival].origin.id}`);
    addDecision(builder, structure, cluster, texts, read.map(variable), indices(read));
  });
  for (const { kind, place, transition, weight } of net.arcs) {
    if (kind !== "input" || !decided.has(transition)) builder.arc(kind, place, transition, weight);
  }
  if (!hasStart) {
    const origin = { id: START };
    const from = [builder.place(origin, 1)];
    const writes = indices(names.filter((name) => !written.has(name)));
    const start = builder.transition({ origin, action: { kind: "start" }, from, to: [], writes });
    net.places.forEach(({ tokens }, place) => tokens > 0 && builder.arc("output", place, start, tokens));
  }

  const built = builder.build(net.name ?? "", []);
  const completion = completionOf(structure);
  const finalMarkings = (completion.by === "marking" ? completion.markings : []).map((marking) => {
    const padded = new Float64Array(builder.places.length);
    padded.set(marking);
    return padded;
  });
  return new Subject({ ...built, skeleton: { ...built.skeleton, finalMarkings } }, { services, choicesMayVary: true });
}

/** The variables on which a free choice depends: those in its guards, or those that its mere routing steps read. */
function decidingVariables(
  { net, rules }: Structure,
  cluster: readonly number[],
  accesses: readonly TransitionData[],
  variables: ReadonlyMap<string, number>,
): string[] {
  const presetOf = ({ inputs }: Rule): string => JSON.stringify(inputs);
  const isFree = (rival: number): boolean =>
    rules[rival].limits.length === 0 && presetOf(rules[rival]) === presetOf(rules[cluster[0]]);
  if (cluster.length < 2 || variables.size === 0 || !cluster.every(isFree)) return [];
  const guarded = cluster.flatMap((rival) => {
    const { guard = "", reads, writes } = accesses[rival];
    const words = guard.replace(/"[^"]*"/g, "").match(/[\p{L}_][\p{L}\p{N}_]*'?/gu) ?? [];
    const isOld = (word: string): boolean => variables.has(word) && (reads.includes(word) || !writes.includes(word));
    return words.map((word) => (variables.has(word) ? word : word.replace(/_r$/, ""))).filter(isOld);
  });
  if (guarded.length > 0) return unique(guarded);
  const routes = cluster.every((rival) => accesses[rival].writes.length === 0);
  const visible = cluster.filter((rival) => !net.transitions[rival].silent);
  const alike = unique(visible.map((rival) => displayName(net.transitions[rival].origin))).length < 2;
  const same = unique(cluster.map((rival) => accesses[rival].reads.join())).length === 1;
  return routes && (alike || same) ? unique(cluster.flatMap((rival) => accesses[rival].reads)) : [];
}

/** Puts a chain of two-way decisions before the transitions of a free choice: the first, or else the second, … */
function addDecision(
  builder: ColouredNetBuilder<Action>,
  { net, rules }: Structure,
  cluster: readonly number[],
  texts: readonly string[],
  args: readonly Expression[],
  reads: readonly number[],
): void {
  const { inputs } = rules[cluster[0]];
  const { origin: place } = net.places[inputs[0].place];
  const entries = cluster.map((rival) => {
    const entry = builder.place(place);
    builder.arc("input", entry, rival);
    return entry;
  });
  let at = builder.place(place);
  const gather = builder.transition({ origin: place, action: { kind: "route" }, from: [], to: [at], silent: true });
  for (const input of inputs) builder.arc("input", input.place, gather, input.tokens);
  for (let index = 0; index + 1 < cluster.length; index++) {
    const otherwise = index + 2 === cluster.length ? entries[index + 1] : builder.place(place);
    const condition: Expression = { kind: "foreign", text: `${texts[index]} at ${displayName(place)}`, args };
    for (const outcome of [true, false]) {
      const origin: Origin = net.transitions[cluster[outcome ? index : index + 1]].origin;
      const to = [outcome ? entries[index] : otherwise];
      builder.transition({
        origin,
        action: { kind: "branch", condition, outcome },
        from: [at],
        to,
        reads,
        silent: true,
      });
    }
    at = otherwise;
  }
}
