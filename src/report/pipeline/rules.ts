import type { FindingKind } from "../../check/finding.js";
import { KIND_TITLES } from "../text/findings.js";

export interface Rule {
  readonly title: string;
  /** What is wrong. */
  readonly description: string;
  /** What to do about it. */
  readonly help: string;
  readonly level: "error" | "warning";
}

type FaultKind = Exclude<FindingKind, "goal">;

const FAULTS: Record<FaultKind, readonly [description: string, help: string]> = {
  deadlock: [
    "A run can get stuck: a step waits for something that can no longer come.",
    "Often a choice is closed by a join that waits for all branches. Let the join match the split, or let every branch reach it.",
  ],
  "lack-of-synchronization": [
    "Parallel branches meet without being joined, so what follows happens more than once.",
    "Join the branches with a step that waits for all of them, or turn the fork into a choice.",
  ],
  "improper-completion": [
    "A run reaches its end while work is left, or reaches an end twice.",
    "Join all parallel branches before the end.",
  ],
  livelock: ["A run can enter a loop from which it can never finish.", "Give the loop a way out that stays possible."],
  unbounded: [
    "Tokens can pile up without limit.",
    "A loop starts work that it does not wait for. Join that work before the loop repeats.",
  ],
  "dead-transition": [
    "No run ever takes this step.",
    "Look at what the step waits for. Mend the other faults first, since they may keep it from being reached.",
  ],
  interference: [
    "What is public tells whether a secret step has happened.",
    "Let no public step depend on, or compete for, a place that a secret step changes.",
  ],
  "orphan-message": [
    "A run can end with a message that nobody receives.",
    "Let the receiver take the message on this path too, or do not send it.",
  ],
  "unbounded-queue": [
    "Messages can pile up without limit.",
    "Let the sender wait for an answer before it sends again.",
  ],
  "uncaught-fault": ["A fault can end the process without being handled.", "Catch it in a scope around the step."],
  "missing-reply": [
    "The process can end without answering a request.",
    "Reply on every path, those through fault handlers included.",
  ],
  "missing-request": [
    "A reply can come when no request is open.",
    "Reply exactly once, and only on paths that have received the request.",
  ],
  "conflicting-receive": [
    "Two steps can wait for the same message at once.",
    "Order the two steps, or give them different operations or correlation sets.",
  ],
  "conflicting-request": [
    "A request can be received while an earlier one of the same kind is open.",
    "Reply first, or give the two different message exchanges.",
  ],
};

const OTHERS = {
  property: {
    title: "Violated property",
    description: "A formula or a property that was asked for does not hold.",
    help: "The path, if there is one, is a counterexample. Change the model, or the property if it asks too much.",
    level: "error",
  },
  "failed-case": {
    title: "Failed case",
    description: "A guard or a service failed in a logged case.",
    help: "Look at the likeliest cause first. whynet diagnose with --case explains the case in full.",
    level: "error",
  },
  deviation: {
    title: "Deviation",
    description: "A logged case is not one that the process can produce.",
    help: "Compare the event with what was possible there. If the log only uses other names, map them with --activity.",
    level: "error",
  },
  contract: {
    title: "Broken contract",
    description: "For some input, the process breaks its contract or that of a service.",
    help: "The suspects are ranked. A repair has been verified for the whole process.",
    level: "error",
  },
  race: {
    title: "Race",
    description: "Two steps that nothing orders use the same resource, and one of them writes it.",
    help: "Order the two steps, or let a lock or an isolated scope keep them apart.",
    level: "error",
  },
  "composition-warning": {
    title: "Doubtful composition",
    description: "Something in the files of a composition is probably not what was meant.",
    help: "The verdict holds for the files as they are. See whether they say what you intend.",
    level: "warning",
  },
  undecided: {
    title: "Undecided",
    description: "The work ended without a verdict, so the input may or may not have faults.",
    help: "The message gives the reason. If time or memory ran out, allow more with --timeout or --memory.",
    level: "warning",
  },
  "bad-input": {
    title: "Bad input",
    description: "A file or an option cannot be used, so nothing is known about this input.",
    help: "Mend what the message names, and run the command again.",
    level: "error",
  },
} satisfies Record<string, Rule>;

export type RuleId = FaultKind | keyof typeof OTHERS;

export function ruleOf(id: RuleId): Rule {
  if (id in OTHERS) return OTHERS[id as keyof typeof OTHERS];
  const [description, help] = FAULTS[id as FaultKind];
  return { title: KIND_TITLES[id as FaultKind], description, help, level: "error" };
}
