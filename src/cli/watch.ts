import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Polling sees every way of saving, such as replacing the file, and works on any file system. */
const POLL_MS = 150;

/** Runs the work now and after each change to the listed files, until the process is ended. */
export async function watch(
  files: () => readonly string[],
  work: (signal: AbortSignal) => Promise<void>,
): Promise<never> {
  const stamp = (): string => files().map(stampOf).join("\n");
  for (let seen = stamp(); ;) {
    const outdated = new AbortController();
    const changed = (async () => {
      const before = seen;
      // A file that is still being written is left until it stays the same for a moment.
      for (let last = seen; seen === before || seen !== last; seen = stamp()) {
        last = seen;
        await sleep(POLL_MS);
      }
      outdated.abort();
    })();
    await Promise.all([work(outdated.signal), changed]);
  }
}

function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return `${file} ${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return file;
  }
}
