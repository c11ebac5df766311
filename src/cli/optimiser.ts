/**
 * Work on many small inputs spreads over many lukewarm functions, and Node 20 compiles them all early, which takes
 * up to two fifths of the time. Later versions have a cheaper compiler for that, and lack the flag.
 */
export async function optimiseLater(): Promise<void> {
  if (process.versions.v8.startsWith("11.")) (await import("node:v8")).setFlagsFromString("--interrupt-budget=800000");
}
