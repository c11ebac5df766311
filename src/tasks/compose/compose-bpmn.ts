import { withOverlapDoubt } from "../../check/bpmn/held-back.js";
import { compositionOfBpmn } from "../../compose/bpmn/collaboration.js";
import { Timing } from "../../compose/bpmn/timing.js";
import type { Composition } from "../../compose/composition.js";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { translate } from "../../formats/bpmn/net/translate.js";
import { readBpmn, whole } from "../../formats/bpmn/read.js";
import { rememberConditions } from "../../formats/guards/bpmn.js";
import { readXml } from "../../formats/xml/reader.js";
import type { InputFile } from "./compose-input.js";

export async function loadBpmn([{ file, text }, second]: readonly InputFile[], budget: Budget): Promise<Composition> {
  if (second !== undefined)
    throw new InputError("A BPMN collaboration stands in one file, and this is a second.", { file: second.file });
  return inFile(file, async () => {
    const { bpmn } = await readBpmn(text, budget);
    const translation = await withOverlapDoubt(
      whole(translate(bpmn, { counts: "none", amend: rememberConditions, budget })),
      budget,
    );
    const composition = compositionOfBpmn(
      bpmn,
      translation,
      new Timing(bpmn, await readXml(text, budget), translation),
      file,
    );
    if (composition.parties.length === 0)
      throw new InputError("The file has no process with a step in it.", { line: 1 });
    return composition;
  });
}
