import { join } from "node:path";
import type { Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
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
  const { net } = await from(join(folder, "model.pnml"), (file) => loadModel(file, options, budget));
  return paperFor(net, folder, examination, budget);
}

/** The questions in the folder about its net. */
export async function paperFor(net: Net, folder: string, examination: ExaminationName, budget: Budget): Promise<Paper> {
  if (!FORMULA_EXAMINATIONS.some((name) => name === examination)) return { examination, net };
  const properties = await from(join(folder, `${examination}.xml`), (file) =>
    readProperties(loadText(file), net, budget, file),
  );
  return { examination, net, properties };
}

export function questionIds({ examination, properties }: Paper): readonly string[] {
  return properties?.map(({ id }) => id) ?? (examination === "StateSpace" ? FIGURES : [examination]);
}

/** Names the file in any complaint about it. */
async function from<Result>(file: string, read: (file: string) => Promise<Result>): Promise<Result> {
  try {
    return await read(file);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, { file, ...error.site }) : error;
  }
}
