import type { Marking } from "../../net/net.js";
import type { Inlet, Instance } from "../../process/bpel/action.js";
import type { StandardFault } from "../../process/bpel/faults.js";
import { settingOf, type Stage } from "./effects.js";
import { Raised } from "./fault.js";
import { heldKey, keyOf } from "./messaging.js";

/** One way in which a message can arrive. */
export interface Route {
  readonly instance: number;
  readonly inlet: Inlet;
  readonly fault?: StandardFault;
}

/** The ways in which the message of a step can reach the instances as they wait now. */
export function routesOf(
  stage: Stage,
  instances: readonly Instance[],
  step: number,
  marking: Marking,
  values: Int32Array,
): Route[] {
  const { send, partnerLink } = stage.scenario.steps[step];
  const takes = ({ inbound, place, sets, handler }: Inlet): boolean => {
    if (
      marking[place] === 0 ||
      inbound.operation !== send ||
      (partnerLink ?? inbound.partnerLink.name) !== inbound.partnerLink.name
    )
      return false;
    const setting = settingOf(stage, sets, values, 0);
    return inbound.payload.correlations.every(({ set, initiate }) => {
      const held = sets.has(set) ? heldKey(setting, set) : undefined;
      if (held === undefined) return !handler || initiate !== "no";
      try {
        return held === keyOf(setting, set, stage.message(step, inbound), inbound.payload.type, inbound.origin);
      } catch (error) {
        if (error instanceof Raised) return false;
        throw error;
      }
    });
  };
  return instances.flatMap(({ inlets }, instance) => {
    const waiting = inlets.filter(takes);
    const links = new Set(waiting.map(({ inbound }) => inbound.partnerLink));
    return [...links].flatMap((link): Route[] => {
      const [inlet, ...others] = waiting.filter(({ inbound }) => inbound.partnerLink === link);
      if (others.length === 0) return [{ instance, inlet }];
      const setsOf = ({ sets }: Inlet): string => [...sets.values()].sort().join();
      const fault = others.some((other) => setsOf(other) === setsOf(inlet)) ? "conflictingReceive" : "ambiguousReceive";
      // An engine may start the rounds of a parallel forEach one by one, so that the first is alone when the message comes.
      const areRounds = others.every(({ inbound }) => inbound === inlet.inbound);
      return [{ instance, inlet, fault }, ...(areRounds ? [{ instance, inlet }] : [])];
    });
  });
}
