import * as v from "valibot";
import { unique } from "../core/arrays.js";
import { didYouMean, InputError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import type { Value } from "../core/trace.js";

const MAX_NESTING = 200;

const NO_TIME = "must be a time such as 2030-01-31T09:00:00Z";
/** Over 3,000 years, and far within what a date can hold. */
const LONGEST_WAIT_MS = 1e14;

const value = v.optional(v.custom<Value>(() => true));
const name = v.pipe(v.string("must be text"), v.nonEmpty("must not be empty"));
const milliseconds = v.optional(
  v.pipe(
    v.number("must be a number"),
    v.minValue(0, "must not be negative"),
    v.maxValue(LONGEST_WAIT_MS, "is too large"),
  ),
);

const stepSchema = v.pipe(
  v.strictObject(
    {
      send: v.optional(name),
      partnerLink: v.optional(name),
      input: value,
      waitMs: milliseconds,
    },
    "must be an object",
  ),
  v.check((step) => (step.send === undefined) !== (step.waitMs === undefined), 'needs either "send" or "waitMs"'),
);

const stubSchema = v.pipe(
  v.strictObject(
    {
      operation: name,
      partnerLink: v.optional(name),
      input: value,
      reply: value,
      echo: v.optional(v.boolean("must be true or false")),
      fault: v.optional(name),
      faultData: value,
      delayMs: milliseconds,
    },
    "must be an object",
  ),
  v.check(
    ({ reply, echo, fault }) => Number(reply !== undefined) + Number(echo === true) + Number(fault !== undefined) <= 1,
    'can have only one of "reply", "echo" and "fault"',
  ),
);

const scenarioSchema = v.strictObject(
  {
    steps: v.optional(
      v.pipe(
        v.array(stepSchema, "must be a list"),
        v.check(
          (steps) => steps.reduce((sum, { waitMs = 0 }) => sum + waitMs, 0) <= LONGEST_WAIT_MS,
          "wait too long in all",
        ),
      ),
      [],
    ),
    stubs: v.optional(v.array(stubSchema, "must be a list"), []),
    inputs: v.optional(v.custom<Readonly<Record<string, Value>>>(isRecord, "must be an object")),
    start: v.optional(v.pipe(v.string("must be text"), v.isoTimestamp(NO_TIME), v.check(isInCalendar, NO_TIME))),
  },
  "must be an object",
);

export interface ScenarioStep {
  readonly send?: string;
  readonly partnerLink?: string;
  readonly input?: Value;
  readonly waitMs?: number;
}

export interface Stub {
  readonly operation: string;
  readonly partnerLink?: string;
  readonly input?: Value;
  readonly reply?: Value;
  readonly echo?: boolean;
  readonly fault?: string;
  readonly faultData?: Value;
  readonly delayMs?: number;
}

/** What drives a process and stands in for its partners. Types inferred from the schema fail in users' compilers. */
export interface ScenarioInput {
  readonly steps?: readonly ScenarioStep[];
  readonly stubs?: readonly Stub[];
  readonly inputs?: Readonly<Record<string, Value>>;
  readonly start?: string;
}

export interface Scenario extends ScenarioInput {
  readonly steps: readonly ScenarioStep[];
  readonly stubs: readonly Stub[];
  readonly file?: string;
}

/** The format allows the 31st of any month, which `Date` would take for a day of the next. */
function isInCalendar(time: string): boolean {
  const day = time.slice(0, 10);
  return !Number.isNaN(Date.parse(time)) && new Date(day).toISOString().startsWith(day);
}

/** An error at a place in the scenario, such as `steps[2].input`. */
export function scenarioError({ file }: { readonly file?: string }, path: string, complaint: string): InputError {
  return new InputError(`In the scenario, ${path} ${complaint}`, {
    element: path,
    ...(file !== undefined && { file }),
  });
}

export function checkScenario(given: unknown, file?: string): Scenario {
  for (let level = [given], depth = 0; level.length > 0; depth++) {
    if (depth > MAX_NESTING)
      throw new InputError(`The scenario is nested more than ${MAX_NESTING} deep.`, { file, line: 1 });
    level = unique(level).flatMap((item) => (typeof item === "object" && item !== null ? Object.values(item) : []));
  }
  if (!isRecord<Value>(given))
    throw new InputError('A scenario is an object, such as {"steps": [], "stubs": []}.', { file, line: 1 });
  const result = v.safeParse(scenarioSchema, given, { abortEarly: true });
  if (result.success) return { ...result.output, file };
  const [{ path = [], message, expected, type, input }] = result.issues;
  const where = path
    .map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .slice(1);
  if (type !== "strict_object" || (expected !== "never" && input !== undefined))
    throw scenarioError({ file }, where, `${message}.`);
  if (expected !== "never") throw scenarioError({ file }, where, "is missing.");
  const { entries } = path.length === 1 ? scenarioSchema : path[0].key === "steps" ? stepSchema : stubSchema;
  const known = Object.keys(entries);
  throw scenarioError(
    { file },
    where,
    `is not known.${didYouMean(String(input), known) || ` Known are ${known.join(", ")}.`}`,
  );
}
