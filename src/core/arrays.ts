/** `array` if it has room for `length` elements, else a larger copy. */
export function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}

/** `length` empty lists. */
export function lists<T = number>(length: number): T[][] {
  const result: T[][] = [];
  for (let index = 0; index < length; index++) result.push([]);
  return result;
}

/** The indices of the items that pass. */
export function indicesWhere<T>(items: ArrayLike<T>, passes: (item: T, index: number) => boolean): number[] {
  const result: number[] = [];
  for (let index = 0; index < items.length; index++) if (passes(items[index], index)) result.push(index);
  return result;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** The value at `key`, made on first use. */
export function cached<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** `Array.fromAsync`, which Node 20 lacks. */
export async function collected<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
