const EMPTY: readonly never[] = [];

/**
 * `count` lists, which `fill` fills. Short ones are made at their size: a list that grows by pushing takes room for
 * 17 items, which in a net of 100,000 steps came to hundreds of megabytes.
 */
export function listsOf<T = number>(
  count: number,
  fill: (add: (list: number, item: T) => void) => void,
): (readonly T[])[] {
  const result: (readonly T[])[] = [];
  for (let list = 0; list < count; list++) result.push(EMPTY);
  fill((list, item) => {
    const items = result[list];
    if (items.length === 0) result[list] = [item];
    else if (items.length === 1) result[list] = [items[0], item];
    else if (items.length === 2) result[list] = [items[0], items[1], item];
    else (items as T[]).push(item);
  });
  return result;
}
