/** The right to do a job that was offered to several threads. The first to take it has it. */
export class Claim {
  constructor(readonly cell: Int32Array = new Int32Array(new SharedArrayBuffer(4))) {}

  get isOpen(): boolean {
    return Atomics.load(this.cell, 0) === 0;
  }

  take(): boolean {
    return Atomics.exchange(this.cell, 0, 1) === 0;
  }
}
