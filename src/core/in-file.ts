import { InputError } from "./errors.js";

/** Runs `work`, which may be asynchronous, and names the file in an error of the input that has none. */
export function inFile<T>(file: string | undefined, work: () => T): T {
  const place = (error: unknown): never => {
    if (!(error instanceof InputError) || file === undefined) throw error;
    throw new InputError(error.message, { ...error.site, file: error.site.file ?? file });
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(place) as T) : result;
  } catch (error) {
    return place(error);
  }
}
