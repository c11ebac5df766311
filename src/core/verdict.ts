export type Verdict = "holds" | "violated" | "unknown";

/** Why a verdict is `unknown`. `bound` is a stated limit of the method, such as the largest exact token count. */
export type StoppedBy = "time" | "memory" | "signal" | "bound" | "abstraction";
