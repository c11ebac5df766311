import type { MessagePort } from "node:worker_threads";

interface Role {
  serve(data: never, port: MessagePort): void | Promise<void>;
}

/** What a further thread can be started for. */
export const ROLES: Record<string, () => Promise<Role>> = {
  job: () => import("../jobs/serve.js"),
  mcc: () => import("../mcc-worker.js"),
  census: () => import("../census-worker.js"),
};
