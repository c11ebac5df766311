import { expect, test } from "vitest";
import { addressOf } from "../../../src/tasks/queue/address.js";

test("TLS names the server unless it is an IP address", () => {
  const hosts = ["redis-01", "queue.example", "127.0.0.1", "[::1]"];
  expect(hosts.map((host) => addressOf(`rediss://${host}`).options.tls)).toEqual([
    { servername: "redis-01" },
    { servername: "queue.example" },
    {},
    {},
  ]);
});
