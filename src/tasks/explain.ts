import { judgeWitness } from "../check/foreign-witness.js";
import type { CheckResult } from "../check/result.js";
import { checkWith, type CheckOptions, type Examiner } from "./checking.js";
import { netExaminer, type Decider } from "./examine-net.js";
import { loadText } from "./input.js";
import { sourceName, type BadInput, type Source } from "./task.js";

/** Explains a witness that another tool found, as `check` would explain its own. */
export async function explain(
  source: Source,
  witness: Source,
  options: CheckOptions = {},
): Promise<CheckResult | BadInput> {
  const { readWitness } = await import("../formats/witness/read.js");
  const file = sourceName(witness);
  const decide: Decider = (space, question, isChosen) =>
    judgeWitness(space, { file, ...readWitness(loadText(witness), space.net, file) }, isChosen ? question : undefined);
  const examine: Examiner = async (...question) => {
    const examination = await netExaminer(decide)(...question);
    const { outcome } = examination;
    const showsNoFault = outcome.verdict === "holds" && outcome.formula === undefined;
    return showsNoFault ? { ...examination, outcome: { ...outcome, property: "witness" } } : examination;
  };
  return checkWith(examine, source, { ...options, fromSource: true });
}
