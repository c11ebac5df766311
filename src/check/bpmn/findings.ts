import type { Fault } from "../../explain/fault.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import type { Marking } from "../../net/net.js";
import { replay } from "../../net/structure.js";
import { explainAll, type Explained } from "../findings.js";
import { describeDead, Describer } from "./describe.js";
import type { Inquiry } from "./inquiry.js";
import { propertyOf, type Verification } from "./verify.js";

/** A finding with the search whose net its fault is numbered in. */
export interface BpmnExplained extends Explained {
  readonly inquiry?: Inquiry;
}

export interface BpmnFindingOptions {
  /** The transitions of a translation to show wherever a witness fires them. */
  readonly keep: (translation: Translation) => ReadonlySet<number>;
  readonly full?: boolean;
}

/** Replays, explains and words each fault. Those of the first search come first, and dead activities last. */
export async function explainVerification(
  { inquiries, dead }: Verification,
  { keep, full }: BpmnFindingOptions,
): Promise<BpmnExplained[]> {
  const explained: BpmnExplained[] = [];
  const told = new Set<string>();
  for (const inquiry of inquiries) {
    const { space, translation, faults } = inquiry;
    if (faults.length === 0) continue;
    const found = await explainAll(
      space,
      { verdict: "violated", faults },
      {
        keep: keep(translation),
        full,
        describe: (structure, fault, run, site) => new Describer(translation, structure, run, site).describe(fault),
      },
    );
    for (const { finding, fault } of found) {
      const key = faultKey(inquiry, fault!, finding.elements[0]);
      if (told.has(key)) continue;
      told.add(key);
      const kind = propertyOf(translation, fault!) === "properCompletion" ? "improper-completion" : finding.kind;
      const marking = shownTokens(translation, replay(space.structure, space.initial, fault!.path)!);
      explained.push({ finding: { ...finding, kind, marking }, fault, inquiry });
    }
  }
  return [...explained, ...dead.map((node) => ({ finding: describeDead(node) }))];
}

function faultKey({ translation }: Inquiry, fault: Fault, element: string): string {
  return `${propertyOf(translation, fault)} ${element}`;
}

/** Tokens by the ids of flows, running activities and messages in transit; and an end event that has fired twice. */
export function shownTokens({ spots }: Translation, marking: Marking): Record<string, number> {
  const tokens = new Map<string, number>();
  spots.forEach(({ kind, origin: { id }, node, suffix }, place) => {
    const isProcess = node === undefined && kind === "busy";
    if (kind === "memory" || isProcess || (suffix === "start" && node) || marking[place] < (kind === "count" ? 2 : 1))
      return;
    tokens.set(id, (tokens.get(id) ?? 0) + marking[place]);
  });
  return Object.fromEntries(tokens);
}
