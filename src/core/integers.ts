/** Of two whole numbers of either sign; never negative. */
export function greatestCommonDivisor(left: number, right: number): number {
  let divisor = Math.abs(left);
  for (let rest = Math.abs(right); rest !== 0;) {
    const next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return divisor;
}
