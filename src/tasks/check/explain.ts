import { judgeWitness } from "../../check/foreign-witness.js";
import type { CheckResult } from "../../check/result.js";
import { inFile } from "../../core/in-file.js";
import { checkWith, type CheckOptions, type Examiner } from "./checking.js";
import { netExaminer, type Decider } from "./examine-net.js";
import { loadText } from "../input.js";
import { sourceName, type BadInput, type Source } from "../task.js";

export interface ExplainOptions extends Omit<CheckOptions, "fix"> {
  /** The file lists the last step first, as LoLA does for a CTL formula. */
  readonly backwards?: boolean;
}

/** Explains a witness that another tool found, as `check` would explain its own. */
export async function explain(
  source: Source,
  witness: Source,
  options: ExplainOptions = {},
): Promise<CheckResult | BadInput> {
  const { backwards, readWitness } = await import("../../formats/witness/read.js");
  const file = sourceName(witness);
  const decide: Decider = async (space, question, isChosen) => {
    const read = readWitness(
      inFile(file, () => loadText(witness)),
      space.net,
      file,
      space.budget,
    );
    if (space.budget.check()) await space.budget.breathe();
    return judgeWitness(
      space,
      { file, ...(options.backwards ? backwards(read) : read) },
      isChosen ? question : undefined,
      options,
    );
  };
  const examine: Examiner = async (...question) => {
    const examination = await netExaminer(decide)(...question);
    const { outcome } = examination;
    const showsNoFault = outcome.verdict === "holds" && outcome.formula === undefined;
    return showsNoFault ? { ...examination, outcome: { ...outcome, property: "witness" } } : examination;
  };
  return checkWith(examine, source, { ...options, fromSource: true });
}
