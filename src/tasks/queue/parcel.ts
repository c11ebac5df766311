/* A parcel is an order in the form in which it crosses a queue: JSON that holds all that the job may read. */
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import * as v from "valibot";
import { isRecord } from "../../core/records.js";
import type { CheckOptions } from "../check/checking.js";
import type { BatchOptions } from "../diagnose/diagnose-batch.js";
import type { DiagnoseOptions } from "../diagnose/diagnose.js";
import type { CampaignOptions, Order } from "../jobs/job.js";
import type { LocalizeOptions } from "../localize/localize.js";
import type { StatesOptions } from "../states.js";

/** Characters of a parcel's JSON, and of a reply's. */
export const LARGEST_PARCEL = 2 ** 28;

const text = v.string();
const flag = v.boolean();
const count = v.pipe(v.number(), v.finite());
const texts = v.array(text);
const content = v.strictObject({ name: text, content: text });

/** Objects from the user's names, which `v.record` would rob of keys such as "constructor". */
function named<Value>(type: "string" | "number"): v.GenericSchema<Record<string, Value>> {
  return v.custom((value) => isRecord(value) && Object.values(value).every((each) => typeof each === type));
}

/** The options that a job may have. None of them makes a worker open a file: see `carry.ts` and `serve.ts`. */
const OPTIONS = {
  ...v.entriesFromList(["format", "net", "report", "fix", "property", "formula", "ask", "repairs"], text),
  ...v.entriesFromList(["method", "slice", "case", "shard", "log", "cases", "logFormat", "lifecycle"], text),
  ...v.entriesFromList(["caseColumn", "activityColumn", "timeColumn", "statusColumn"], text),
  ...v.entriesFromList(["dateOrder", "separator", "decimal", "encoding"], text),
  ...v.entriesFromList(
    ["full", "fromSource", "ignoreData", "reduce", "source", "details", "conflicts", "inFolder"],
    flag,
  ),
  ...v.entriesFromList(["timeout", "memory", "maxSize", "unroll"], count),
  ...v.entriesFromList(["keep", "high", "ignore", "errorStatus"], texts),
  ...v.entriesFromList(["weakFair", "strongFair"], v.union([flag, texts])),
  ...v.entriesFromList(["activities", "attributes"], named<string>("string")),
  priors: named<number>("number"),
  contracts: content,
  /** Its content is in Base64. */
  trace: content,
};

type Staying = keyof CampaignOptions | "signal" | "onProgress" | "files" | "threads" | "deadline" | "diagnoser";
type Unlisted = Exclude<
  keyof (CheckOptions & StatesOptions & LocalizeOptions & DiagnoseOptions & BatchOptions),
  keyof typeof OPTIONS | Staying
>;
/** A new option of these commands does not compile until `OPTIONS` lists it, since a queue would silently drop it. */
const LISTED: typeof OPTIONS & Record<Unlisted, "must be listed in OPTIONS"> = OPTIONS;

const FileContent = v.union([v.strictObject({ text, identity: text }), v.strictObject({ problem: text })]);
const Parcel = v.strictObject({
  command: v.picklist(["check", "states", "localize", "diagnose", "cases"]),
  input: content,
  options: v.partial(v.object(LISTED)),
  files: v.strictObject({
    contents: v.array(v.strictTuple([text, FileContent])),
    folders: v.array(v.strictTuple([text, texts])),
  }),
});

/** The JSON of an order whose inputs are all in it, or undefined if an option has a value that no job takes. */
export function parcelOf(order: Order): string | undefined {
  const { success, output } = v.safeParse(Parcel, order);
  return success ? JSON.stringify(output) : undefined;
}

/** Throws unless the JSON is a parcel. */
export function orderIn(json: string): Order {
  const read = v.safeParse(Parcel, JSON.parse(json));
  if (!read.success) throw new Error(`This is no job of whynet: "${v.getDotPath(read.issues[0])}" is wrong.`);
  const { trace, ...options } = read.output.options;
  const log = trace && { trace: { name: trace.name, content: Buffer.from(trace.content, "base64") } };
  return { ...read.output, options: { ...options, ...log } };
}

/** Equal jobs have one id, and so one result, whichever campaign asks. */
export function idOf(parcel: string): string {
  return createHash("sha256").update(parcel).digest("hex");
}

export function compressed(json: string): Promise<Buffer> {
  return promisify(gzip)(json, { level: 1 });
}

export async function expanded(bytes: Uint8Array): Promise<string> {
  return (await promisify(gunzip)(bytes, { maxOutputLength: LARGEST_PARCEL * 3 })).toString();
}
