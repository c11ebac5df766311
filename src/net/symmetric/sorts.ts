/** A finite, ordered set of colours, which are numbered from 0. */
export interface BasicSort {
  readonly name: string;
  readonly size: number;
  /** Absent for a range of integers. */
  readonly labels?: readonly string[];
  /** For a range of integers, the one that colour 0 stands for. */
  readonly start?: number;
}

/** Products are kept flat. A colour of one is a number whose digits are its parts, the first part weighing most. */
export type Sort = readonly BasicSort[];

export const DOT: BasicSort = { name: "dot", size: 1, labels: ["dot"] };
export const BOOL: BasicSort = { name: "bool", size: 2, labels: ["false", "true"] };

export function sizeOf(sort: Sort): number {
  return sort.reduce((product, { size }) => product * size, 1);
}

export function partsOf(sort: Sort, colour: number): number[] {
  const parts = sort.map(() => 0);
  for (let position = sort.length - 1, rest = colour; position >= 0; position--) {
    parts[position] = rest % sort[position].size;
    rest = (rest - parts[position]) / sort[position].size;
  }
  return parts;
}

export function labelOf({ labels, start = 0 }: BasicSort, colour: number): string {
  return labels ? labels[colour] : String(start + colour);
}
