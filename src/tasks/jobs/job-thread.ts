import { HEAP_FULL, type Progress } from "../../core/budget.js";
import { LONGEST_TIMER_MS } from "../../core/runtime.js";
import { startThread } from "../threads/start.js";
import type { Claim } from "./claim.js";
import type { Allowance, Order, Reply } from "./job.js";

export interface ToThread {
  readonly order: Order;
  readonly claim?: Int32Array;
}

/** Each order gets one reply, which is undefined if another thread had claimed the job. */
export type FromThread = "ready" | { readonly progress: Progress } | { readonly reply: Reply | undefined };

interface Pending {
  readonly order: Order;
  readonly onProgress?: Allowance["onProgress"];
  readonly settle: (reply: Reply | undefined) => void;
}

/** A job stops itself at its timeout. One that has not, this much later, never will. */
const GRACE_SECONDS = 2;

/** A further thread that does orders in turn. If it dies or overruns, it ends, and each of its orders is answered. */
export class JobThread {
  isReady = false;
  isEnded = false;

  private readonly worker = startThread("job");
  private readonly pending: Pending[] = [];
  private watchdog: NodeJS.Timeout | undefined;

  constructor(onReady?: () => void) {
    this.worker.on("message", (message: FromThread) => {
      if (this.isEnded) return;
      if (message === "ready") {
        this.isReady = true;
        this.watch();
        onReady?.();
      } else if ("progress" in message) this.pending[0].onProgress?.(message.progress);
      else {
        this.pending.shift()!.settle(message.reply);
        this.watch();
      }
    });
    this.worker.on("error", (fault: NodeJS.ErrnoException) => {
      const isFull = fault.code === "ERR_WORKER_OUT_OF_MEMORY";
      void this.end(isFull ? { stoppedBy: "memory", message: HEAP_FULL } : { fault });
    });
    this.worker.on("exit", (code) => void this.end({ fault: new Error(`A thread ended with the code ${code}.`) }));
    this.watch();
  }

  /** The orders that are not yet answered. */
  get load(): number {
    return this.pending.length;
  }

  /** Gives undefined if another thread took the claim, or if this one ended before the order's turn. */
  perform(order: Order, { threads, memory, onProgress }: Allowance, claim?: Claim): Promise<Reply | undefined> {
    const message: ToThread = {
      order: { ...order, options: { ...order.options, threads, memory } },
      claim: claim?.cell,
    };
    return new Promise((settle) => {
      this.worker.postMessage(message);
      if (this.pending.push({ order, onProgress, settle }) === 1) this.watch();
    });
  }

  /** Ends the thread at once. The order in hand gets `reply`; the others are left undone. */
  async end(reply: Reply = { stoppedBy: "signal" }): Promise<void> {
    if (!this.isEnded) {
      this.isEnded = true;
      clearTimeout(this.watchdog);
      this.pending.splice(0).forEach(({ settle }, place) => settle(place === 0 ? reply : undefined));
    }
    await this.worker.terminate();
  }

  /** Times the order in hand. An idle thread does not keep the process alive. */
  private watch(): void {
    clearTimeout(this.watchdog);
    const [first] = this.pending;
    if (first === undefined) return this.worker.unref();
    this.worker.ref();
    const { timeout = Infinity } = first.order.options;
    const ms = (timeout + GRACE_SECONDS) * 1000;
    if (!this.isReady || ms > LONGEST_TIMER_MS) return;
    // If this thread was busy meanwhile, the reply may be waiting to be read.
    const endIfStillFirst = (): void => void (this.pending[0] === first && this.end({ stoppedBy: "time" }));
    this.watchdog = setTimeout(() => setImmediate(endIfStillFirst), ms);
  }
}
