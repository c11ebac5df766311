import { expect } from "vitest";
import { check } from "../../src/tasks/check/check.js";
import type { CheckOptions } from "../../src/tasks/check/checking.js";
import { bpmnOf } from "./bpmn-sketch.js";

export async function checkSketch(text: string, options: CheckOptions = {}): Promise<any> {
  const result: any = await check({ name: "model.bpmn", content: bpmnOf(text) }, { timeout: 20, ...options });
  expect(result.error).toBeUndefined();
  return result;
}

/** The properties that fail, or are undecided, in short. */
export function brokenIn({ properties, error }: any): string {
  expect(error).toBeUndefined();
  const short = ["safe", "complete", "proper", "alive"];
  return Object.values(properties)
    .flatMap((value, index) => (value ? [] : `${short[index]}${value === null ? "?" : ""}`))
    .join(" ");
}
