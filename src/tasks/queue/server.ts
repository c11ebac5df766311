import { Redis, type RedisOptions } from "ioredis";
import { InputError } from "../../core/errors.js";
import { describeFileError } from "../file-errors.js";
import { BUILD } from "../version.js";
import { addressOf, type Address } from "./address.js";

/** Each build has a queue of its own, so it never meets the jobs or results of another. */
export const QUEUE = { name: BUILD, prefix: "whynet" } as const;
/** Every key expires this long after it was last needed, which lets a campaign resume after a weekend. */
export const KEPT_SECONDS = 3 * 24 * 60 * 60;
const CONNECT_MS = 4000;
export const RETRY_MS = 500;

/** The key of a job's gzipped reply. */
export const replyKey = (id: string): string => `${QUEUE.prefix}:${QUEUE.name}:reply:${id}`;
/** Exists while some worker is alive. */
export const PRESENCE_KEY = `${QUEUE.prefix}:${QUEUE.name}:presence`;

interface Use {
  /** How long a server that was reached once is waited for. */
  readonly patienceMs: number;
  readonly onNotice?: (message: string) => void;
}

/** A connection to the Redis server of a queue. */
export class Server {
  readonly redis: Redis;
  private readonly address: Address;
  private state: "new" | "up" | "down" | "closed" = "new";

  private constructor(url: string, { patienceMs, onNotice }: Use) {
    this.address = addressOf(url);
    const options: RedisOptions = {
      ...this.address.options,
      lazyConnect: true,
      // BullMQ asks for it: commands wait for the server to come back.
      maxRetriesPerRequest: null,
      disconnectTimeout: 0,
      ...(patienceMs < Infinity && { commandTimeout: patienceMs }),
      retryStrategy: (times) => (this.isOpen && times * RETRY_MS <= patienceMs ? RETRY_MS : null),
    };
    this.redis = new Redis(options);
    this.redis.on("error", () => undefined);
    this.redis.on("reconnecting", () => {
      if (this.state === "up") onNotice?.(`The connection to ${this.name} is lost. Trying again…`);
      if (this.isOpen) this.state = "down";
    });
    this.redis.on("ready", () => {
      if (this.state === "down") onNotice?.(`The connection to ${this.name} is back.`);
      if (this.isOpen) this.state = "up";
    });
  }

  /** Throws an `InputError` within seconds if the server cannot be used. */
  static async open(url: string, use: Use): Promise<Server> {
    const server = new Server(url, use);
    const { redis } = server;
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise((resolve, reject) => {
        timer = setTimeout(reject, CONNECT_MS, new Error("it does not answer"));
        // The event names the cause; the promise says only that the connection has closed.
        redis.once("error", reject);
        redis
          .connect()
          .then(() => redis.exists(PRESENCE_KEY))
          .then(resolve, reject);
      });
    } catch (error) {
      server.close();
      throw server.failure(error);
    } finally {
      clearTimeout(timer);
    }
    server.state = "up";
    return server;
  }

  get name(): string {
    return this.address.name;
  }

  get isUp(): boolean {
    return this.state === "up";
  }

  private get isOpen(): boolean {
    return this.state === "up" || this.state === "down";
  }

  /** What went wrong with the server, in words that never hold the password. */
  failure(error: unknown): InputError {
    const { password } = this.address.options;
    const text = describeFileError(error instanceof AggregateError ? error.errors[0] : error);
    const reason = /WRONGPASS|invalid password/.test(text)
      ? "it refuses the user or the password"
      : text.includes("NOAUTH")
        ? "it needs a password, as in redis://:password@host"
        : /^(Connection is closed|Command timed out)/.test(text)
          ? "the connection is lost"
          : /^Protocol error/.test(text)
            ? "it is no Redis server"
            : (password ? text.replaceAll(password, "***") : text).replace(/\.$/, "");
    return new InputError(`Cannot use the queue: ${reason}.`, { file: this.name });
  }

  /** Lets BullMQ's own keys expire, so that nothing is left of a queue that is no longer used. */
  async renew(keys: readonly string[]): Promise<void> {
    await Promise.all(keys.map((key) => this.redis.expire(key, KEPT_SECONDS)));
  }

  close(): void {
    this.state = "closed";
    this.redis.disconnect();
  }
}

/** The keys that a queue keeps, of all that BullMQ names. */
export function lastingKeys({ keys }: { readonly keys: Record<string, string> }): string[] {
  return Object.entries(keys).flatMap(([name, key]) => (name === "" || name === "stalled-check" ? [] : [key]));
}
