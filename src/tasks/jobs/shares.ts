/** MiB that a further thread takes for its code, its young objects and its garbage. */
const THREAD_MIB = 96;
/** With less than this each, too many jobs would have to be done again alone. */
const LEAST_SHARE_MIB = 128;

/** How many of the threads can work side by side in `memory` MiB, and the MiB that each of their jobs gets. */
export function sharesOf(memory: number, threads: number): { readonly count: number; readonly share: number } {
  const count = Math.max(1, Math.min(threads, Math.floor((memory + THREAD_MIB) / (LEAST_SHARE_MIB + THREAD_MIB))));
  return { count, share: (memory - (count - 1) * THREAD_MIB) / count };
}
