import type { ControlNet } from "../../process/bpel/control.js";
import type { BpelProcess } from "../../process/bpel/tree.js";
import type { Model } from "../model.js";
import type { BpelDocuments } from "./documents.js";

export interface BpelModel extends Model {
  readonly bpel: BpelProcess;
  readonly documents: BpelDocuments;
  /** What `net` is the skeleton of. */
  readonly control: ControlNet;
}

export function isBpel(model: Model): model is BpelModel {
  return "bpel" in model;
}
