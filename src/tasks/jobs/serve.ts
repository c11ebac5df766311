import type { MessagePort } from "node:worker_threads";
import type { Progress } from "../../core/budget.js";
import { replayedFiles, type FileRecord, type Files } from "../../formats/files.js";
import { divertOutput } from "../output.js";
import { Claim } from "./claim.js";
import {
  watchingMemory,
  type Command,
  type CommandName,
  type JobOptions,
  type Order,
  type Output,
  type Reply,
} from "./job.js";
import type { FromThread, ToThread } from "./job-thread.js";

const COMMANDS: Record<CommandName, () => Promise<Command<JobOptions, unknown>>> = {
  check: async () => (await import("../check/check-all.js")).CHECK,
  states: async () => (await import("../states-all.js")).STATES,
  localize: async () => (await import("../localize/localize-all.js")).LOCALIZE,
  diagnose: async () => (await import("../diagnose/diagnose-all.js")).DIAGNOSE,
  cases: async () => (await import("../diagnose/diagnose-batch.js")).CASES,
};

/** A thread that does orders, one after the other. It writes no file. */
export function serve(_: undefined, port: MessagePort): void {
  const tell = (message: FromThread): void => port.postMessage(message);
  let last = Promise.resolve();
  port.on("message", ({ order, claim }: ToThread) => {
    last = last.then(async () => {
      const isOurs = claim === undefined || new Claim(claim).take();
      tell({ reply: isOurs ? await fulfil(order, (progress) => tell({ progress })) : undefined });
    });
  });
  tell("ready");
}

async function fulfil(order: Order, onProgress: (progress: Progress) => void): Promise<Reply> {
  const outputs: Output[] = [];
  divertOutput((path, content) => outputs.push([path, content]));
  try {
    const command = await COMMANDS[order.command]();
    const options = { ...order.options, files: order.files && filesOf(order.files), onProgress };
    return { ...(await watchingMemory(() => command.perform(order.input, options))), outputs };
  } catch (fault) {
    return { fault };
  }
}

let latest: { readonly text: string; readonly files: Files } | undefined;

/** Equal records give the same object, by which a command knows that what it prepared last still holds. */
function filesOf(record: FileRecord): Files {
  const text = JSON.stringify(record);
  if (latest?.text !== text) latest = { text, files: replayedFiles(record) };
  return latest.files;
}
