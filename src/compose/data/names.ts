import type { Unknown } from "../../solver/smt-term.js";

/**
 * The unknowns of a run. A name is what people see, then its role, and for one that a step makes the step and the
 * round, with a NUL between them. A plain name is a deterministic service.
 *
 * - `input`: the run chooses it, as it does the item that a `foreach` takes next.
 * - `answer`: a function that stands for one call of a service that may answer differently each time.
 * - `value`: stands for a term that has grown too large.
 */
export type Role = "input" | "answer" | "value";

export const inputName = (shown: string): string => `${shown}\0input`;

/** A round is a number, or a letter and a number for a name that is used again once nothing holds it. */
export function madeName(shown: string, role: Role, site: string, round: number | string): string {
  return [shown, role, site, round].join("\0");
}

export function inRound(name: string, round: number): string {
  return `${name.slice(0, name.lastIndexOf("\0"))}\0${round}`;
}

export const shownName = ({ name }: Unknown): string => name.split("\0")[0];
export const roleOf = ({ name }: Unknown): Role | undefined => name.split("\0")[1] as Role | undefined;
export const isInput = ({ name }: Unknown): boolean => name.endsWith("\0input");
export const isReused = ({ name }: Unknown): boolean => /\0r\d+$/.test(name);

/** Whether the implementation of the services fixes it, and not the run. */
export function isOfServices(unknown: Unknown): boolean {
  const role = roleOf(unknown);
  return role === "answer" || role === undefined;
}
