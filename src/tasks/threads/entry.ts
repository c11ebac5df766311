/** Where each further thread begins. */
import { parentPort, workerData } from "node:worker_threads";
import { ROLES } from "./roles.js";

const { role, data } = workerData as { role: string; data: never };
// A fault is left unhandled, which hands it to the thread that started this one.
void ROLES[role]().then(({ serve }) => serve(data, parentPort!));
