import { lists } from "../../core/arrays.js";
import type { Completion } from "../../net/workflow.js";
import * as smt from "../../solver/smt-term.js";
import type { DataNet } from "./data-net.js";
import type { Node } from "./node.js";

/**
 * Partial-order reduction for a data net. A conflict cluster can be decided before all else if each of its steps has
 * its tokens, some guard passes whatever the values are, and no step that could come first shares a variable with it
 * that either writes. That keeps dead ends, terminal loops and the steps that can fire.
 */
export class LoneChoices {
  private readonly readers: number[][];
  private readonly writers: number[][];

  constructor(
    private readonly net: DataNet,
    private readonly clusters: readonly (readonly number[])[],
    private readonly forbidden?: ReadonlySet<number>,
  ) {
    const { length } = net.regions.variables;
    [this.readers, this.writers] = [lists(length), lists(length)];
    net.guards.forEach(({ reads, writes }, step) => {
      for (const variable of reads) this.readers[variable].push(step);
      for (const variable of writes) this.writers[variable].push(step);
    });
  }

  /** Whether it keeps soundness: a token too many must never vanish, so that it shows when all else has ended. */
  static suits({ structure }: DataNet, completion: Completion | undefined): boolean {
    const { rules, monotone, consumers } = structure;
    const [final, other] = completion?.by === "marking" ? completion.markings : [];
    return (
      final !== undefined &&
      other === undefined &&
      final.every((tokens, place) => tokens === 0 || consumers[place].length === 0) &&
      monotone.every(Boolean) &&
      rules.every(({ inputs, outputs }) => inputs.length > 0 && outputs.length > 0)
    );
  }

  /** @param mayLeadOn Tells the steps that close no cycle, on which the others might be put off for ever. */
  async of(node: Node, mayLeadOn: (step: number) => boolean): Promise<readonly number[] | undefined> {
    const { regions, guards } = this.net;
    const enabled = new Set(node.candidates);
    for (const whole of new Set(node.candidates.map((step) => this.clusters[step]))) {
      const cluster = whole.filter((step) => !this.forbidden?.has(step));
      if (cluster.length >= enabled.size || !cluster.every((step) => enabled.has(step) && mayLeadOn(step))) continue;
      if (this.isDisturbed(node, cluster)) continue;
      const passing = [];
      for (const step of cluster) passing.push(await regions.before(guards[step]));
      if (!(await regions.exceeds(smt.TRUE, regions.union(passing)))) return cluster;
    }
    return undefined;
  }

  private isDisturbed({ tokens }: Node, cluster: readonly number[]): boolean {
    const { structure, guards } = this.net;
    const rivals = new Set(
      cluster.flatMap((step) => [
        ...guards[step].reads.flatMap((variable) => this.writers[variable]),
        ...guards[step].writes.flatMap((variable) => [...this.readers[variable], ...this.writers[variable]]),
      ]),
    );
    const own = new Set(cluster);
    if ([...rivals].every((step) => own.has(step))) return false;
    const missing = new Map<number, number>();
    const markable = new Set(tokens.keys());
    for (const place of markable) {
      for (const step of structure.consumers[place]) {
        const { inputs, outputs } = structure.rules[step];
        missing.set(step, (missing.get(step) ?? inputs.length) - 1);
        if (own.has(step) || missing.get(step)! > 0) continue;
        if (rivals.has(step)) return true;
        for (const output of outputs) markable.add(output.place);
      }
    }
    return false;
  }
}
