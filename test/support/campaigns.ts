import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** The built library, which unlike its sources has threads. */
export function builtLibrary(): Promise<typeof import("../../src/index.js")> {
  return import(/* @vite-ignore */ pathToFileURL(resolve("dist/lib/index.js")).href);
}

/** A net in LoLA's format with 2^width markings. */
export function switches(width: number): string {
  const numbers = Array.from({ length: width }, (_, index) => index);
  const flip = (from: string, to: string) =>
    numbers.map((n) => `TRANSITION ${to}${n}t CONSUME ${from}${n}; PRODUCE ${to}${n};`);
  return [
    `PLACE ${numbers.map((n) => `on${n}, off${n}`).join(", ")};`,
    `MARKING ${numbers.map((n) => `off${n}`).join(", ")};`,
    ...flip("off", "on"),
    ...flip("on", "off"),
  ].join("\n");
}

/** A chain of services, and a log of it in which every case fails at the end and some cannot be read. */
export function failingChain(length: number, cases: number): { process: string; log: string } {
  const steps = Array.from({ length }, (_, step) => step);
  const rows = Array.from({ length: cases }, (_, id) => [
    ...steps.map((step) => `${id},${id % 50 === 7 && step === 1 ? "" : `S${step}`},${id}-${step},ok\n`),
    `${id},G,,error\n`,
  ]);
  return {
    process: `process P(v) {\n${steps.map((step) => `v = S${step}(v)\n`).join("")}guard G(v)\n}\n`,
    log: `case,activity,v,status\n${rows.flat().join("")}`,
  };
}
