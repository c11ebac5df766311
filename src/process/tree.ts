import type { Origin } from "../core/origin.js";
import type { Expression, Name } from "./expression.js";

/** An activity of a kind that another language adds, such as a BPEL scope. */
export interface OwnActivity {
  readonly kind: string;
  readonly origin: Origin;
}

/** Activities that run one after the other. */
export type Block<Own = never> = readonly Activity<Own>[];

/** A call of a service. Its results go to the `targets`. */
export interface Invoke {
  readonly kind: "invoke";
  readonly service: string;
  readonly args: readonly Expression[];
  readonly targets: readonly Name[];
}

export interface Send {
  readonly kind: "send";
  readonly message: string;
  readonly partner: Name;
  readonly args: readonly Expression[];
}

export interface Receive {
  readonly kind: "receive";
  readonly message: string;
  readonly partner: Name;
  readonly targets: readonly Name[];
}

/** Time passes, from `least` to `most` seconds: idle (`wait`), busy (`work`) or until a `pick` gives up (`after`). */
export interface Delay {
  readonly kind: "wait" | "work" | "after";
  readonly least: number;
  readonly most: number;
}

/** The activities that are one step. */
export type BasicActivity =
  | Invoke
  /** With several targets, the value is a tuple. */
  | { readonly kind: "assign"; readonly targets: readonly Name[]; readonly value: Expression }
  | Send
  | Receive
  | Delay
  | { readonly kind: "mark"; readonly name: string }
  | { readonly kind: "return"; readonly args: readonly Expression[] }
  | { readonly kind: "skip" };

export interface PickBranch<Own = never> {
  readonly trigger: (Receive | Delay) & { readonly origin: Origin };
  readonly body: Block<Own>;
}

export type StructuredActivity<Own = never> =
  /** The run fails here unless the condition holds. */
  | { readonly kind: "guard"; readonly condition: Expression }
  | { readonly kind: "sequence"; readonly body: Block<Own> }
  | { readonly kind: "if"; readonly condition: Expression; readonly body: Block<Own>; readonly otherwise: Block<Own> }
  | {
      readonly kind: "while";
      readonly condition: Expression;
      readonly invariants: readonly Expression[];
      readonly body: Block<Own>;
    }
  | {
      readonly kind: "foreach";
      readonly variable: Name;
      readonly set: Expression;
      readonly invariants: readonly Expression[];
      readonly body: Block<Own>;
    }
  /** All branches run side by side and share the variables, or the process picks one at will. */
  | { readonly kind: "parallel"; readonly branches: readonly Block<Own>[] }
  | { readonly kind: "choose"; readonly branches: readonly Block<Own>[] }
  | { readonly kind: "pick"; readonly branches: readonly PickBranch<Own>[] };

export type CommonActivity<Own = never> = (BasicActivity | StructuredActivity<Own>) & { readonly origin: Origin };

/** A node of the process tree. `Own` is the union of the kinds that a language adds. Readers limit the depth. */
export type Activity<Own = never> = CommonActivity<Own> | Own;

function blocksOf<Own>(activity: CommonActivity<Own>): readonly Block<Own>[] {
  if (activity.kind === "if") return [activity.body, activity.otherwise];
  if (activity.kind === "pick") return activity.branches.map(({ body }) => body);
  if ("branches" in activity) return activity.branches;
  return "body" in activity ? [activity.body] : [];
}

/** Adds the activities of a block and all below them, in the order of the text. */
export function activitiesIn(block: Block, into: Activity[] = []): Activity[] {
  for (const activity of block) {
    into.push(activity);
    for (const inner of blocksOf(activity)) activitiesIn(inner, into);
  }
  return into;
}

/** One expression for each target of an assignment. */
export function assignedValues({ targets, value }: BasicActivity & { readonly kind: "assign" }): readonly Expression[] {
  return targets.length > 1 && value.kind === "tuple" ? value.items : [value];
}
