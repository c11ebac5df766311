import type { Budget } from "../core/budget.js";
import { isBpel } from "../formats/bpel/model.js";
import type { BpmnModel } from "../formats/bpmn/read.js";
import type { Model } from "../formats/model.js";
import type { ProcModel } from "../formats/proc/read.js";
import { subjectOfBpel } from "./from-bpel.js";
import { subjectOfBpmn } from "./from-bpmn.js";
import { subjectOfNet } from "./from-net.js";
import { subjectOfProgram } from "./from-program.js";
import type { Subject } from "./subject.js";

/** The process that a model describes: its coloured net if it has one, else its net with reads and writes. */
export function subjectOf(model: Model | ProcModel, budget?: Budget): Subject {
  if ("bpmn" in model) return subjectOfBpmn((model as BpmnModel).bpmn);
  if (isBpel(model)) return subjectOfBpel(model);
  return "coloured" in model
    ? subjectOfProgram(model.program, model.coloured, budget)
    : subjectOfNet(model.net, model.data);
}
