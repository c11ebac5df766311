import { WHYNET } from "../harness.js";
import { WORKLOADS, type Use, type Workload } from "./workloads.js";

/** The workloads whose command and input, with a space between, match the pattern. */
export function selected(pattern: string): Workload[] {
  return WORKLOADS.filter(({ command, input }) => new RegExp(pattern).test(`${command} ${input}`));
}

export function commandLine({ command }: Workload, { inputs, options = {} }: Use): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : [`--${name}`, value],
  );
  return [...WHYNET, command, ...inputs, ...flags];
}
