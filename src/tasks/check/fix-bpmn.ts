import type { Means } from "../../check/bpmn/inquiry.js";
import { repairAll, type Checked } from "../../check/bpmn/repairs.js";
import type { Fixed } from "../../check/result.js";
import { quoted } from "../../core/wording.js";
import { writeOutput } from "../output.js";

/** Writes the model with its checked repairs to `file`, unless there is none to make. */
export async function fixBpmn(checked: Checked, file: string, means: Means): Promise<{ fix?: Fixed; note: string }> {
  const { model, verification, repairs } = await repairAll(checked, means);
  if (repairs.length === 0) {
    const inTime = means.budget.secondsLeft > 0 ? "" : " before the time ran out";
    const reason =
      verification.verdict === "holds" ? "The model needs no repair" : `No checked repair was found${inTime}`;
    return { note: `${reason}, so ${quoted(file)} was not written.` };
  }
  await writeOutput(file, model.text.replace(/^(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8)[^"']*/i, "$1UTF-8"));
  const sound = verification.verdict === "holds";
  const made = repairs.map(({ description }) => `${description}.`).join(" ");
  return {
    fix: { file, sound, repairs },
    note: `The repaired model is in ${quoted(file)}; ${sound ? "it is sound" : "other faults remain in it"}. ${made}`,
  };
}
