import type { Structure } from "./structure.js";

const UNMET: number[] = [];

/** Per transition, its conflict cluster: the transitions linked to it by shared input places, itself included. */
export function conflictClusters({ rules, consumers }: Structure): (readonly number[])[] {
  const clusters = rules.map((): number[] => UNMET);
  const followed = new Uint8Array(consumers.length);
  for (let first = 0; first < rules.length; first++) {
    if (clusters[first] !== UNMET) continue;
    const cluster = (clusters[first] = [first]);
    for (const member of cluster) {
      for (const { place } of rules[member].inputs) {
        if (followed[place]) continue;
        followed[place] = 1;
        for (const rival of consumers[place]) if (clusters[rival] === UNMET) (clusters[rival] = cluster).push(rival);
      }
    }
  }
  return clusters;
}

/** All weights are 1, and there are no inhibitor arcs, reset arcs or capacities. */
export function isOrdinary({ rules, monotone }: Structure): boolean {
  return (
    monotone.every(Boolean) &&
    rules.every(
      ({ inputs, outputs }) =>
        inputs.every(({ tokens }) => tokens === 1) && outputs.every(({ tokens }) => tokens === 1),
    )
  );
}

/** Transitions that share an input place share all, so a choice never depends on the rest of the net. */
export function isFreeChoice(structure: Structure): boolean {
  const clusters = conflictClusters(structure);
  return structure.consumers.every((rivals) => rivals.length === 0 || rivals.length === clusters[rivals[0]].length);
}

/** Its members need the same tokens and nothing else, so they are always enabled together. */
export function isFreeCluster({ rules }: Structure, cluster: readonly number[]): boolean {
  const wanted = rules[cluster[0]].inputs;
  return cluster.every((member) => {
    const { inputs, limits } = rules[member];
    return (
      limits.length === 0 &&
      inputs.length === wanted.length &&
      inputs.every(({ place, tokens }, index) => place === wanted[index].place && tokens === wanted[index].tokens)
    );
  });
}
