import type { MessagePort } from "node:worker_threads";
import { censusJob, type PackedNet } from "../query/packed-census.js";
import { Helper, type Briefing } from "../search/team/helper.js";
import type { Epoch } from "../search/team/member.js";

/** A further thread of a count. */
export function serve(briefing: Briefing<PackedNet>, port: MessagePort): void {
  const helper = new Helper(briefing, censusJob);
  port.on("message", (epoch: Epoch) => {
    for (helper.enter(epoch); helper.step(););
  });
}
