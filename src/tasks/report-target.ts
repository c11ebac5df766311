import type { Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";

export interface ReportOptions {
  /** Write a self-contained page to this `.html` file. Where there are several inputs, it names a folder. */
  readonly report?: string;
  /** @internal Set for a page of a report folder, which leaves the large scripts to the folder. */
  readonly inFolder?: boolean;
}

/** A page does without the pictures that are not laid out by then. */
const SECONDS_FOR_PICTURES = 10;
/** Enough for the first small pictures, when the search has used up the time. */
const LEAST_SECONDS_FOR_PICTURES = 0.4;

export function forPictures(budget: Budget): Budget {
  return budget.slice(SECONDS_FOR_PICTURES, LEAST_SECONDS_FOR_PICTURES);
}

export function isPagePath(path: string): boolean {
  return /\.html?$/i.test(path);
}

/** Refuses any other name, so that a slip on the command line cannot overwrite a model. */
export function validateReport({ report }: ReportOptions): void {
  if (report !== undefined && !isPagePath(report))
    throw new InputError(`The report "${report}" must be a file whose name ends in .html.`);
}
