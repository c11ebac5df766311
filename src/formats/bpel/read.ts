import type { Budget } from "../../core/budget.js";
import { controlNet, type ControlNet } from "../../process/bpel/control.js";
import type { Files } from "../files.js";
import { readProcess } from "./activities.js";
import { readDocuments, type BpelDocuments } from "./documents.js";
import type { BpelModel } from "./model.js";
import { refusal } from "./names.js";
import { Reading } from "./reading.js";
import { checkStaticRules } from "./rules/index.js";

/** A BPEL process with the files that it imports. Its `net` is one instance with the data left open. */
export async function readBpel(text: string, file: string, files: Files, budget: Budget): Promise<BpelModel> {
  const documents = await readDocuments(text, file, files, budget);
  const { bpel, notes } = budget.interruptibly(() => processOf(documents, budget));
  let known: ControlNet | undefined;
  const control = (): ControlNet => (known ??= controlNet(bpel, budget));
  return {
    bpel,
    documents,
    notes,
    get control() {
      return control();
    },
    get net() {
      return control().skeleton;
    },
  };
}

function processOf(documents: BpelDocuments, budget: Budget): Pick<BpelModel, "bpel" | "notes"> {
  const reading = new Reading(documents, budget);
  // The static rules know no <switch>, and would blame what is inside it.
  const outdated = reading.elements.find(({ name }) => name === "switch");
  if (outdated && documents.dialect === "2.0" && !documents.abstract)
    throw refusal(outdated, "WS-BPEL 2.0 has no <switch>. Write it as <if>, <elseif> and <else>.");
  const tolerated = checkStaticRules(documents, budget);
  const bpel = readProcess(reading);
  return { bpel, notes: [...documents.notes, ...tolerated, ...reading.notes] };
}
