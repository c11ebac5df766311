import { wireByTopology } from "../../compose/bpel/choreography.js";
import { wireByPartnerLinks } from "../../compose/bpel/partner-links.js";
import { compositionOfBpel } from "../../compose/bpel/parts.js";
import type { Composition } from "../../compose/composition.js";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import type { BpelDocuments } from "../../formats/bpel/documents.js";
import { readBpel } from "../../formats/bpel/read.js";
import { readDeployment } from "../../formats/wiring/deployment.js";
import { readTopology } from "../../formats/wiring/topology.js";
import { readXml } from "../../formats/xml/reader.js";
import type { InputFile } from "./compose-input.js";
import { DISK } from "../disk.js";

/** @param wiring A deployment or a topology. */
export async function loadBpel(
  files: readonly InputFile[],
  wiring: InputFile | undefined,
  budget: Budget,
): Promise<Composition> {
  const all: BpelDocuments[] = [];
  for (const { file, text } of files)
    all.push((await inFile(file, () => readBpel(text, file, DISK, budget))).documents);
  const root = wiring && (await inFile(wiring.file, () => readXml(wiring.text, budget)));
  if (root && wiring.kind === "topology")
    return compositionOfBpel(
      wireByTopology(
        all,
        inFile(wiring.file, () => readTopology(root)),
        wiring.file,
        budget,
      ),
    );
  const deployment = root && { file: wiring.file, processes: inFile(wiring.file, () => readDeployment(root)) };
  const composition = compositionOfBpel(wireByPartnerLinks(all, deployment, budget));
  if (composition.messages.length > 0 || files.length === 1) return composition;
  throw new InputError(
    "No partner link joins two of these processes. Add the deploy.xml or the BPEL4Chor topology that wires them.",
  );
}
