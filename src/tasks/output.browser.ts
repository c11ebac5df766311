import { InputError } from "../core/errors.js";

export function writeOutput(path: string): Promise<never> {
  return Promise.reject(new InputError(`A browser cannot write "${path}".`));
}
