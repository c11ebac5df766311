import { isBpel } from "../formats/bpel/model.js";
import type { Model } from "../formats/model.js";
import type { ProcModel } from "../formats/proc/read.js";
import { subjectOfBpel } from "./from-bpel.js";
import { subjectOfNet } from "./from-net.js";
import { subjectOfProgram } from "./from-program.js";
import type { Subject } from "./subject.js";

/** The process that a model describes: its coloured net if it has one, else its net with reads and writes. */
export function subjectOf(model: Model | ProcModel): Subject {
  if (isBpel(model)) return subjectOfBpel(model);
  return "coloured" in model ? subjectOfProgram(model.program, model.coloured) : subjectOfNet(model.net, model.data);
}
