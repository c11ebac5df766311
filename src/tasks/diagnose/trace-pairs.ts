import { basename, dirname, join } from "node:path";
import { cached } from "../../core/arrays.js";
import { DISK } from "../disk.js";
import { findModels } from "../input.js";
import { LOG_EXTENSIONS } from "./log-input.js";

/** Each process at or below the path with the logs beside it that bear its name, such as `a.proc` with `a.csv`. */
export function pairWithTraces(path: string): { process: string; traces: string[] }[] {
  const folders = new Map<string, Map<string, string[]>>();
  return findModels([path]).map((process) => {
    const folder = dirname(process);
    const logs = cached(folders, folder, () => logsIn(folder));
    return { process, traces: logs.get(basename(process).replace(/\.[^.]*$/, "")) ?? [] };
  });
}

/** The logs at or directly in the path. */
export function findLogs(path: string): string[] {
  const found = [...logsIn(path).values()].flat();
  return found.length > 0 ? found : [path];
}

function logsIn(folder: string): Map<string, string[]> {
  const logs = new Map<string, string[]>();
  for (const name of DISK.namesIn(folder)) {
    const extension = LOG_EXTENSIONS.find((one) => name.toLowerCase().endsWith(one));
    if (extension === undefined) continue;
    const stem = name.slice(0, -extension.length).replace(/\.otlp$/i, "");
    cached(logs, stem, () => []).push(join(folder, name));
  }
  return logs;
}
