/** What V8 offers in Node and withholds in a browser. The modules are asked for by name, so bundlers see no import. */

import type { Context, Script } from "node:vm";

export interface MemoryUse {
  /** Bytes of this thread's objects, garbage included. */
  readonly heap: number;
  /** The size of heap at which V8 ends the process. */
  readonly heapLimit: number;
  /** Bytes of its typed arrays, but for shared ones. */
  readonly arrays: number;
}

const node = globalThis.process?.getBuiltinModule === undefined ? undefined : globalThis.process;
/** V8 counts the room for new objects in its limit, but keeps nothing there. */
const YOUNG_BYTES = 48 * 2 ** 20;
/** A browser does not tell; this is about what it grants a tab. */
const BROWSER_BYTES = 2 * 2 ** 30;
/** A longer delay does not fit a timer. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

let collector: (() => void) | undefined;
let caller: { readonly script: Script; readonly context: Context } | undefined;

/** Bytes that the machine, or its container, has. */
export function machineMemory(): number {
  if (node === undefined) return BROWSER_BYTES;
  return Math.min(node.getBuiltinModule("node:os").totalmem(), node.constrainedMemory() || Infinity);
}

/** The path that a `file:` URL names on this machine, if it names one. */
export function pathOfUrl(url: URL): string | undefined {
  try {
    return node?.getBuiltinModule("node:url").fileURLToPath(url);
  } catch {
    return undefined;
  }
}

export function memoryUse(): MemoryUse {
  const statistics = node?.getBuiltinModule("node:v8").getHeapStatistics();
  if (statistics === undefined) return { heap: 0, heapLimit: Infinity, arrays: 0 };
  const { used_heap_size: heap, heap_size_limit: limit, external_memory: arrays } = statistics;
  return { heap, heapLimit: Math.max(limit - YOUNG_BYTES, limit / 2), arrays };
}

/** A full collection, which takes about a second for each GiB of live objects. */
export function collectGarbage(): void {
  if (node === undefined) return;
  if (collector === undefined) {
    const { setFlagsFromString } = node.getBuiltinModule("node:v8");
    setFlagsFromString("--expose-gc");
    collector = node.getBuiltinModule("node:vm").runInNewContext("gc") as () => void;
    setFlagsFromString("--no-expose-gc");
  }
  collector();
}

/** The result of synchronous `work`, or undefined if V8 had to stop it after `seconds`. */
export function stoppedAfter<T>(seconds: number, work: () => T): { readonly value: T } | undefined {
  if (node === undefined || seconds * 1000 > LONGEST_TIMER_MS) return { value: work() };
  const vm = node.getBuiltinModule("node:vm");
  const { script, context } = (caller ??= { script: new vm.Script("work()"), context: vm.createContext() });
  context.work = work;
  try {
    const timeout = Math.max(1, Math.ceil(seconds * 1000));
    return { value: script.runInContext(context, { timeout, displayErrors: false }) };
  } catch (error) {
    if ((error as { code?: unknown } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
