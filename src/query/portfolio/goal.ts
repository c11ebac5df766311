import type { Condition } from "../../logic/condition.js";
import type { Asker } from "./askers.js";

/** Markings to look for. A condition here is no constant. */
export type Target = Condition | { readonly op: "deadlock" };

/** Whether a target is reachable. It is closed after its first answer. */
export interface Goal extends Asker {
  readonly target: Target;
  /** The key of its jobs, by which threads divide them. */
  readonly key?: number;
}
