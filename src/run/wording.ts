import type { StepOutcome } from "./result.js";

export function describeOutcome({ reply, fault, faultData, exit }: StepOutcome): string {
  if (fault !== undefined)
    return `fault ${fault}${faultData === undefined ? "" : ` with ${JSON.stringify(faultData)}`}`;
  if (reply !== undefined) return `reply ${JSON.stringify(reply)}`;
  return exit ? "exit" : "no reply";
}
