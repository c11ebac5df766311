/**
 * Work on many small inputs, or on a BPMN model, spreads over many lukewarm functions. Node 20 compiles them all early,
 * which takes up to two fifths of the time. Later versions have a cheaper compiler for that, and lack the flag.
 */
export async function optimiseLater(): Promise<void> {
  if (process.versions.v8.startsWith("11.")) (await import("node:v8")).setFlagsFromString("--interrupt-budget=800000");
}
