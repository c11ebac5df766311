import { corpusJson } from "../test/support/corpus.js";

export type Half = "tune" | "report";

/** The medium and large contest models, dealt in turn in the order of the index. Only the first half is tuned on. */
export function contestModels(half: Half): string[] {
  const index: { instance: string; tier: string }[] = corpusJson("mcc", "index.json");
  return index
    .filter(({ tier }) => tier !== "small")
    .filter((_, position) => position % 2 === (half === "tune" ? 0 : 1))
    .map(({ instance }) => instance);
}
