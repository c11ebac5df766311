/**
 * `count` lists, which `fill` fills. It is called twice, so that each list is made at its size: one that grows by
 * pushing takes room for 17 items, which in a net of 100,000 steps came to hundreds of megabytes.
 */
export function listsOf<T = number>(count: number, fill: (add: (list: number, item: T) => void) => void): T[][] {
  const lengths = new Int32Array(count);
  fill((list) => void lengths[list]++);
  const result: T[][] = [];
  // oxlint-disable-next-line no-new-array
  for (let list = 0; list < count; list++) result.push(new Array<T>(lengths[list]));
  lengths.fill(0);
  fill((list, item) => void (result[list][lengths[list]++] = item));
  return result;
}
