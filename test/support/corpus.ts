import { readFileSync } from "node:fs";
import { join } from "node:path";

export function corpusPath(...parts: string[]): string {
  return join(process.env.WHYNET_SHARED ?? "../shared", "corpus", ...parts);
}

export function corpusJson(...parts: string[]): any {
  return JSON.parse(readFileSync(corpusPath(...parts), "utf8"));
}
