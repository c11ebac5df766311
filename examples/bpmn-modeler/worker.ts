import { check, repairBpmn, type BadInput, type CheckResult, type Repair } from "whynet/browser";

/** The page asks for a check of the diagram, or for the diagram with a repair made. */
export type Question = { version: number; xml: string; repair?: Repair };
export type Answer = { version: number } & ({ result: CheckResult | BadInput } | { repaired: string });

let running = new AbortController();

onmessage = async ({ data: { version, xml, repair } }: MessageEvent<Question>) => {
  if (repair) return postMessage({ version, repaired: await repairBpmn(xml, repair) } satisfies Answer);
  // Nobody waits any more for the verdict on an earlier drawing.
  running.abort();
  const { signal } = (running = new AbortController());
  const result = await check({ name: "diagram.bpmn", content: xml }, { signal, timeout: 10 });
  if (!signal.aborted) postMessage({ version, result } satisfies Answer);
};
