import { OutOfBudget } from "../../core/budget.js";
import { listed } from "../../core/wording.js";
import type { Definitions } from "../../formats/bpmn/elements.js";
import { translate } from "../../formats/bpmn/net/translate.js";
import { mention } from "../../formats/bpmn/wording.js";
import type { BpmnProperties } from "../result.js";
import type { Means } from "./inquiry.js";
import { verdictOf, verify, type Verification, type VerifyOptions } from "./verify.js";

/**
 * Verifies with free conditions and, if that finds a fault, again with conditions that agree with each other.
 * Where a task may set variables without naming them, only what comes out the same either way is decided.
 * `amend` is what the net that remembers is made with, if one was used.
 */
export async function verifyWithConditions(
  bpmn: Definitions,
  options: VerifyOptions,
): Promise<{ verification: Verification; amend?: Means["amend"] }> {
  const free = await verify(bpmn, options);
  const deciders = bpmn.nodes.filter(({ outgoing }) => outgoing.some(({ condition }) => condition));
  if (deciders.length < 2 || free.inquiries.every(({ faults }) => faults.length === 0)) return { verification: free };
  const { rememberConditions, maySetAnything } = await import("../../formats/guards/bpmn.js");
  const trusting: Means["amend"] = (draft) => rememberConditions(draft, bpmn, () => false);
  let remembers: unknown;
  const { tooWide } = translate(bpmn, {
    budget: options.budget,
    amend: (draft) => (remembers = trusting(draft, bpmn)),
  });
  if (!remembers || tooWide.size > 0) return { verification: free };

  const amend = rememberConditions;
  const wary = await verify(bpmn, { ...options, amend });
  if (wary.verdict !== "violated" || !bpmn.nodes.some(maySetAnything)) return { verification: wary, amend };
  const sure = await verify(bpmn, { ...options, amend: trusting });
  const names = Object.keys(wary.properties) as (keyof BpmnProperties)[];
  // More runs can only bring an activity to life.
  const open = names.filter((name) => name !== "noDeadActivities" && wary.properties[name] !== sure.properties[name]);
  const hasFaults = sure.inquiries.some(({ faults }) => faults.length > 0);
  if (open.length === 0 && hasFaults) return { verification: { ...wary, inquiries: sure.inquiries }, amend };
  if (wary.inquiries.every(({ faults }) => faults.length === 0)) return { verification: wary, amend };

  const properties = { ...wary.properties, ...Object.fromEntries(open.map((name) => [name, null])) };
  const onTheWay = wary.inquiries.flatMap(({ translation, faults }) =>
    faults.flatMap(({ path }) => path.flatMap((step) => translation.steps[step].node ?? [])),
  );
  const suspects = [...new Set(onTheWay.flatMap((node) => [node, node.host ?? node]))].filter(maySetAnything);
  const who =
    listed(
      suspects.map((node) => `${mention(node)} (line ${node.origin.line})`),
      "or",
    ) || "a task";
  const message = `There is a fault if ${who} changes a variable that the conditions read, and the file does not say what it sets. Declare its outputs, or pass --ignore-data to see the fault.`;
  const verdict =
    options.aim === "soundness" ? verdictOf(Object.values(properties)) : hasFaults ? "violated" : "unknown";
  const stopped = sure.stopped ?? new OutOfBudget("abstraction", message);
  return { verification: { ...wary, verdict, properties, inquiries: sure.inquiries, stopped }, amend };
}
