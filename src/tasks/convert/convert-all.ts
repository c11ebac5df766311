import { join, relative, resolve } from "node:path";
import { convert, type ConvertOptions, type ConvertResult } from "./convert.js";
import { findModels } from "../input.js";
import type { BadInput } from "../task.js";

/**
 * Converts a file, or each model of a folder into the folder `output`, under the same path with another extension.
 * A model that would then share its name with another, or replace one, keeps its old extension before the new.
 */
export async function* convertAll(path: string, options: ConvertOptions): AsyncGenerator<ConvertResult | BadInput> {
  const models = findModels([path]);
  if (models[0] === path) return yield await convert(path, options);
  const { output, to } = options;
  if (output === undefined || to === undefined)
    return yield { model: path, error: { message: "To convert a folder, give --to, and a folder as --output." } };
  const keyOf = (file: string): string => resolve(file).toLowerCase();
  const taken = new Set(models.map(keyOf));
  for (const model of models) {
    let target = join(output, relative(path, model));
    const plain = target.replace(/[^.]*$/, to);
    if (!taken.has(keyOf(plain))) target = plain;
    else
      do target += `.${to}`;
      while (taken.has(keyOf(target)));
    taken.add(keyOf(target));
    yield await convert(model, { ...options, output: target });
  }
}
