import { join } from "node:path";
import type { Budget } from "../core/budget.js";
import { inFile } from "../core/in-file.js";
import { readProperties } from "../formats/mcc/read.js";
import type { ReadOptions } from "../formats/model.js";
import { FIGURES, FORMULA_EXAMINATIONS, type ExaminationName } from "../mcc/examinations.js";
import type { Paper } from "../mcc/examine.js";
import type { Net } from "../net/net.js";
import { loadModel, loadText } from "./input.js";

/** The model and the questions in a folder of the contest. */
export async function loadPaper(
  folder: string,
  examination: ExaminationName,
  options: ReadOptions,
  budget: Budget,
): Promise<Paper> {
  const file = join(folder, "model.pnml");
  const { net } = await inFile(file, () => loadModel(file, options, budget));
  return paperFor(net, folder, examination, budget);
}

/** The questions in the folder about its net. */
export async function paperFor(net: Net, folder: string, examination: ExaminationName, budget: Budget): Promise<Paper> {
  if (!FORMULA_EXAMINATIONS.some((name) => name === examination)) return { examination, net };
  const file = join(folder, `${examination}.xml`);
  const properties = await inFile(file, () => readProperties(loadText(file), net, budget, file));
  return { examination, net, properties };
}

export function questionIds({ examination, properties }: Paper): readonly string[] {
  return properties?.map(({ id }) => id) ?? (examination === "StateSpace" ? FIGURES : [examination]);
}
