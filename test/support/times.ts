/** The texts for the numbers from 0 up to, but without, `count`. */
export function times(count: number, part: (index: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => part(index));
}
