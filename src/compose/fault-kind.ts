/** The kinds of `check`'s findings that a composition can have. */
export type FaultKind =
  | "deadlock"
  | "livelock"
  | "orphan-message"
  | "unbounded-queue"
  | "lack-of-synchronization"
  | "uncaught-fault"
  | "missing-reply"
  | "missing-request"
  | "conflicting-receive"
  | "conflicting-request";
