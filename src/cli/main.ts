import { isMainThread } from "node:worker_threads";

// The command's further threads start from the same script, and so from the same code cache.
void (isMainThread ? import("./program.js") : import("../tasks/threads/entry.js"));
