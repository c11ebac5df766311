import * as v from "valibot";
import { InputError } from "../../core/errors.js";
import { lineOf, parseLocatedJson } from "../located-json.js";

const text = v.optional(v.string("must be text"));
const flag = v.optional(v.boolean("must be true or false"), true);
const bound = v.nullish(
  v.pipe(v.number("must be a number"), v.integer("must be a whole number"), v.minValue(1, "must be at least 1")),
);
const Selection = v.strictObject({ message: text, from: text, to: text }, "must be a name or an object");
const Named = v.pipe(
  v.unknown(),
  v.transform((entry) => (typeof entry === "string" ? { message: entry } : entry)),
  Selection,
);
const Queue = v.strictObject(
  { name: text, messages: v.array(Named, "must be a list"), bound, ordered: flag },
  "must be an object",
);
const Queues = v.strictObject({ queues: v.array(Queue, "must be a list") }, "must be an object");

/** A queue as its file declares it. A selection takes all messages that agree with what it names; `*` is any. */
export type DeclaredQueue = v.InferOutput<typeof Queue>;

/** `{"queues": [{"name", "messages", "bound", "ordered"}]}`, or the list alone. */
export function readQueues(content: string): DeclaredQueue[] {
  const json = parseLocatedJson(content, "The file of queues");
  const parsed = v.safeParse(Queues, Array.isArray(json) ? { queues: json } : json);
  if (parsed.success) return parsed.output.queues;
  const [issue] = parsed.issues;
  const key = issue.path?.at(-1)?.key;
  const problem =
    issue.expected === "never" ? "is not known" : issue.input === undefined ? "is missing" : issue.message;
  throw new InputError(`${v.getDotPath(issue) ?? "The file"} ${problem}.`, { line: lineOf(content, String(key)) });
}
