import type { Budget } from "../../core/budget.js";
import type { Guard } from "../../formats/guards/read.js";
import type { Structure } from "../../net/structure.js";
import type { Liveness } from "./liveness.js";
import type { Regions } from "./regions.js";

/** A net with its guards, and the means to reason about them. */
export interface DataNet {
  readonly structure: Structure;
  readonly guards: readonly Guard[];
  readonly liveIn: Liveness;
  readonly regions: Regions;
  readonly budget: Budget;
}
