import { InputError, type ErrorSite } from "../../core/errors.js";
import type { XmlElement } from "../xml/element.js";

const AMOUNT = String.raw`(\d+(?:[.,]\d+)?)`;
const DURATION = new RegExp(
  `^P(?=.)(?:${AMOUNT}Y)?(?:${AMOUNT}M)?(?:${AMOUNT}W)?(?:${AMOUNT}D)?(?:T(?=.)(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`,
  "i",
);
const DAY = 86_400;
/** Per field, its least and its greatest length in seconds. No run knows the date, so months and years vary. */
const LENGTHS = [[365 * DAY, 366 * DAY], [28 * DAY, 31 * DAY], [7 * DAY], [DAY], [3600], [60], [1]];

/** The seconds of an ISO 8601 duration such as `P5D`, or of a range such as `P5D..P15D`. */
export function readDuration(text: string, site: ErrorSite): { least: number; most: number } {
  const ends = text.split("..").map((end) => end.trim());
  const [first, last = first] = ends.map((end) => {
    const fields = DURATION.exec(end.replace(/^-/, ""))?.slice(1);
    if (fields === undefined || ends.length > 2)
      throw new InputError(`"${text}" is not a duration.${hintFor(end)}`, site);
    const amounts = fields.map((field = "0") => (end.startsWith("-") ? 0 : Number(field.replace(",", "."))));
    return [0, -1].map((side) => amounts.reduce((sum, amount, field) => sum + amount * LENGTHS[field].at(side)!, 0));
  });
  if (first[0] > last[1]) throw new InputError("This range of times ends before it starts.", site);
  if (last[1] > Number.MAX_SAFE_INTEGER / 1e4) throw new InputError(`The duration "${text}" is too long.`, site);
  return { least: first[0], most: last[1] };
}

/** The value of an attribute such as `whynet:duration`, whatever its prefix. */
export function durationAttribute({ attributes }: XmlElement): string | undefined {
  return Object.entries(attributes).find(([name]) => /^(?!xmlns:)[^:]+:duration$/.test(name))?.[1];
}

function hintFor(text: string): string {
  const fields = text.toUpperCase().replace(/^P/, "").replace(/[T\s]/g, "");
  const mended = [`P${fields}`, `P${fields.replace(/^(.*[YWD])?/, "$&T")}`].find((each) => DURATION.test(each));
  return mended ? ` Did you mean "${mended}"?` : ' Write one such as "P5D" or "PT1H30M".';
}
