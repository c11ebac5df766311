import { lists, unique } from "../core/arrays.js";
import { graphOf, strongComponents } from "../core/components.js";
import type { NumberSet } from "../logic/hitting-sets.js";
import { NIL, type Term } from "../logic/term.js";
import type { Observation } from "./observations.js";
import type { Operation, Subject } from "./subject.js";

/** Per operation, the pool of each of its inputs and outputs. */
type Pools = Map<Operation, { readonly inputs: readonly number[]; readonly outputs: readonly number[] }>;

const poolsBySubject = new WeakMap<Subject, Pools>();

/**
 * Which observations live on another's output. If only observation A can give a value that B has as its input, then
 * without A no run makes B's call, and taking A as faulty does all that taking B as faulty does. So one search at the
 * end of a chain of calls speaks for the whole chain.
 */
export class Supply {
  /** Per observation, later ones that cannot be used without it. */
  private readonly dependants: number[][];
  private readonly inConflict = new Set<number>();
  private readonly ends = new Map<number, number>();

  constructor(subject: Subject, observations: readonly Observation[], argsOf: (call: Term) => readonly Term[]) {
    const pools = poolsBySubject.get(subject) ?? poolsOf(subject);
    poolsBySubject.set(subject, pools);
    /** By pool and value, the only observation that gives it, or -1 if there are several. */
    const suppliers = new Map<string, number>();
    for (const { operation, outputs, index } of observations) {
      pools.get(operation)!.outputs.forEach((pool, position) => {
        const key = `${pool} ${outputs[position]}`;
        if (pool >= 0) suppliers.set(key, (suppliers.get(key) ?? index) === index ? index : -1);
      });
    }
    this.dependants = lists(observations.length);
    for (const { operation, call, index } of observations.filter(({ suspect }) => suspect)) {
      argsOf(call).forEach((value, position) => {
        const supplier = suppliers.get(`${pools.get(operation)!.inputs[position]} ${value}`) ?? -1;
        if (value !== NIL && supplier >= 0 && supplier < index) this.dependants[supplier].push(index);
      });
    }
  }

  /** Chains are followed only through the members of conflicts, since no other is in a minimal diagnosis. */
  note(conflict: NumberSet): void {
    for (const member of conflict) this.inConflict.add(member);
    this.ends.clear();
  }

  /** The candidate with each member moved to the end of its chain. If that is consistent, so is the candidate. */
  weakened(candidate: NumberSet): NumberSet {
    return unique(candidate.map((member) => this.endOf(member))).sort((a, b) => a - b);
  }

  private endOf(first: number): number {
    const chain = [first];
    let end: number | undefined;
    while ((end = this.ends.get(chain.at(-1)!)) === undefined) {
      const last = chain.at(-1)!;
      const next = this.dependants[last].find((each) => this.inConflict.has(each));
      if (next === undefined) this.ends.set(last, last);
      else chain.push(next);
    }
    for (const member of chain) this.ends.set(member, end);
    return end;
  }
}

/**
 * A pool is a set of variables, inputs and outputs that hand values to each other, so each of its values is the output
 * of a call. Its number is -1 if the process computes values of its own for it.
 */
function poolsOf({ steps, system, operations }: Subject): Pools {
  const computed = system.values.length;
  const links = lists(computed + 1);
  const link = (one: number, other = computed): void => {
    links[one].push(other);
    links[other].push(one);
  };
  /** Per position, a node that is linked to the variable of each row there. */
  const columns = (rows: readonly (readonly (number | undefined)[])[]): number[] => {
    const nodes: number[] = [];
    for (const row of rows)
      row.forEach((variable, position) => link((nodes[position] ??= links.push([]) - 1), variable));
    return nodes;
  };
  for (const { kind, outputs, argVariables } of steps)
    if (kind === "assign") outputs.forEach((target, position) => link(target, argVariables[position]));
  const nodes = [...operations.values()].map((operation) => {
    const own = operation.transitions.map((transition) => steps[transition]);
    const inputs = operation.kind === "service" ? columns(own.map(({ argVariables }) => argVariables)) : [];
    return { operation, inputs, outputs: columns(own.map(({ outputs }) => outputs)) };
  });
  const { of } = strongComponents(graphOf(links), links.keys());
  const pool = (node: number): number => (of[node] === of[computed] ? -1 : of[node]);
  return new Map(
    nodes.map(({ operation, inputs, outputs }) => [
      operation,
      { inputs: inputs.map(pool), outputs: outputs.map(pool) },
    ]),
  );
}
