import { InputError } from "../core/errors.js";

export interface ReportOptions {
  /** Write a self-contained page to this `.html` file. Where there are several inputs, it names a folder. */
  readonly report?: string;
}

/** A page does without the pictures that are not laid out by then. */
export const SECONDS_FOR_PICTURES = 10;

export function isPagePath(path: string): boolean {
  return /\.html?$/i.test(path);
}

/** Refuses any other name, so that a slip on the command line cannot overwrite a model. */
export function validateReport({ report }: ReportOptions): void {
  if (report !== undefined && !isPagePath(report))
    throw new InputError(`The report "${report}" must be a file whose name ends in .html.`);
}
