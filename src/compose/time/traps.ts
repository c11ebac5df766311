import { lists } from "../../core/arrays.js";
import type { Exploration } from "../../search/exploration.js";
import type { CompositionSystem } from "../system.js";
import { isPoint } from "./zone.js";

/**
 * A state class may have a way out of a loop that only some of its times can take, such as two periodic timers that
 * meet in one phase alone. This is false if every time of every class can surely reach one of the `ends`: by a step
 * that all of them can take, or since all steps lead on.
 */
export function mayHideTrap(search: Exploration, system: CompositionSystem, ends: readonly number[]): boolean {
  const { graph } = search;
  const { clocks } = system;
  const sources = lists<{ source: number; isSure: boolean }>(graph.size);
  const open = new Int32Array(graph.size);
  for (let source = 0; source < graph.size; source++) {
    search.enter(source);
    const isExact = isPoint(clocks.zone(system.zone));
    open[source] = graph.degree(source);
    for (let edge = 0; edge < open[source]; edge++) {
      const isSure = isExact || clocks.spanOf(system.transitionOf(graph.label(source, edge))) === undefined;
      sources[graph.successor(source, edge)].push({ source, isSure });
    }
  }
  const safe = new Set(ends);
  for (const state of safe)
    for (const { source, isSure } of sources[state]) if (--open[source] === 0 || isSure) safe.add(source);
  return safe.size < graph.size;
}
