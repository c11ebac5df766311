import { InputError } from "../core/errors.js";
import { readModel } from "../formats/read.js";
import { decodeText } from "../formats/text.js";
import type * as node from "./input.js";
import { sourceName } from "./task.js";

export const loadModel: typeof node.loadModel = async (source, options, budget) =>
  readModel(sourceName(source), loadText(source), options, budget);

export const loadText: typeof node.loadText = (source) => {
  if (typeof source === "string") throw new InputError("A browser cannot read a path. Give { name, content }.");
  return decodeText(source.content);
};
