import { standardFault, type FaultKind, type StandardFault } from "../../process/bpel/faults.js";

/** A fault that a step raises in place of its effect. It is thrown, but is no `Error`: a stack trace would only cost time. */
export class Raised {
  constructor(
    readonly kind: FaultKind,
    /** Its data, as a variable holds it. */
    readonly data?: string,
  ) {}
}

export function raised(name: StandardFault): Raised {
  return new Raised(standardFault(name));
}
