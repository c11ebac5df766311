import type { Repair } from "../../check/repair-edits.js";

/** The text of a BPMN file with a repair made, in its diagram too. `check` must have found the repair for this text. */
export async function repairBpmn(text: string, { edits }: Repair): Promise<string> {
  const { applyEdit } = await import("../../formats/bpmn/edit.js");
  return edits.reduce((repaired, edit) => {
    if (!("gateway" in edit)) throw new TypeError("This is the repair of a net, not of a BPMN model.");
    return applyEdit(repaired, edit);
  }, text);
}
