/** Whether it is what JSON calls an object: neither null nor an array. */
export function isRecord<Value = unknown>(given: unknown): given is Readonly<Record<string, Value>> {
  return typeof given === "object" && given !== null && !Array.isArray(given);
}
