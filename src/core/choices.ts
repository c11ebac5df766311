import { didYouMean, InputError } from "./errors.js";

/** The error for a value that is none of an option's choices. It names them all, in the same words for every option. */
export function unknownChoice(noun: string, given: string, choices: readonly string[]): InputError {
  const all = `${choices.slice(0, -1).join(", ")} and ${choices.at(-1)}`;
  return new InputError(`There is no ${noun} "${given}"; there are ${all}.${didYouMean(String(given), choices)}`);
}

/** Throws unless the option is absent or one of its choices. */
export function checkChoice(noun: string, given: string | undefined, choices: readonly string[]): void {
  if (given !== undefined && !choices.includes(given)) throw unknownChoice(noun, given, choices);
}
