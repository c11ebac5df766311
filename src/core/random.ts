/** Marsaglia's xorshift generator. It is seeded, so that runs repeat. */
export class Random {
  /** In an array, since a field would hold a 32-bit number in a box of its own. */
  private readonly state = new Int32Array(1);

  constructor(seed = 0) {
    this.state[0] = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** A whole number from 0 up to, but without, `limit`. */
  below(limit: number): number {
    let bits = this.state[0];
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
    this.state[0] = bits;
    return ((bits >>> 0) * 2 ** -32 * limit) | 0;
  }
}
