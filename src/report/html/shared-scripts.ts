import type { CheckResult } from "../../check/result.js";
import { cached } from "../../core/arrays.js";
import type { Asset } from "./markup.js";

/** The large scripts, by the files in which a folder of pages holds them once. A page can be read without them. */
const LOADERS = {
  "whynet-page.js": () => import("./client/page.client.generated.js"),
  "whynet-unfold.js": () => import("./client/unfold.client.generated.js"),
  "whynet-bpmn.js": () => import("./bpmn/notation.client.generated.js"),
};

export type SharedScript = keyof typeof LOADERS;

const loaded = new Map<SharedScript, Asset>();

export async function sharedScript(file: SharedScript): Promise<Asset> {
  const { default: asset } = await LOADERS[file]();
  return cached(loaded, file, () => ({ ...asset, file }));
}

/** Those that the page of this result may use. */
export function scriptsFor({ findings, properties }: CheckResult): SharedScript[] {
  const unfolds = findings.some(({ explanation }) => explanation !== undefined);
  return [
    "whynet-page.js",
    ...(unfolds ? (["whynet-unfold.js"] as const) : []),
    ...(properties ? (["whynet-bpmn.js"] as const) : []),
  ];
}
