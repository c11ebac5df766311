import type { Composition } from "../compose/composition.js";
import type { Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import type { InputFile } from "./compose-input.js";

export async function loadBpmn(_files: readonly InputFile[], _budget: Budget): Promise<Composition> {
  throw new InputError('"compose" does not support BPMN collaborations; "check" reads them without their times.');
}
