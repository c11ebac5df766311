import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import { InputError } from "../../core/errors.js";

/** Where a Redis server is. */
export interface Address {
  /** The URL without user and password, for messages. */
  readonly name: string;
  readonly options: Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls">;
}

const DEFAULT_PORT = 6379;

/** Throws an `InputError` that does not repeat the text, since a password may be anywhere in it. */
export function addressOf(text: string): Address {
  try {
    const { protocol, host, hostname, port, pathname, search, hash, username, password } = new URL(text);
    if (/^rediss?:$/.test(protocol) && hostname !== "" && /^\/?\d*$/.test(pathname + search + hash)) {
      const bare = hostname.replace(/^\[|\]$/g, "");
      const options = {
        host: bare,
        port: Number(port || DEFAULT_PORT),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username),
        password: decodeURIComponent(password),
        ...(protocol === "rediss:" && { tls: isIP(bare) ? {} : { servername: bare } }),
      };
      return { name: `${protocol}//${host}${pathname}`, options };
    }
  } catch {
    // It is no URL at all.
  }
  throw new InputError(
    "The queue must be a URL of the form redis://[user:password@]host[:port][/database], or rediss://… for TLS. " +
      "In a password, write signs such as / # ? % as %2F %23 %3F %25.",
    { file: "--queue" },
  );
}
