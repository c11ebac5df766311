import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { findProgram } from "./programs.js";

export function findRedis(): string | undefined {
  return findProgram("WHYNET_REDIS_SERVER", ["redis-server"]);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a server on loopback that keeps nothing on disk. */
export async function startRedis({ port, password }: { port?: number; password?: string } = {}) {
  port ??= await freePort();
  const guard = password === undefined ? [] : ["--requirepass", password];
  const settings = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dbfilename", `none-${port}.rdb`];
  const server = spawn(findRedis()!, [...settings, ...guard], { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stdout.on("data", (text) => (log += text).includes("Ready to accept") && resolve());
    exited.then(() => reject(new Error(`redis-server has ended: ${log}`)), reject);
  });
  const stop = async (): Promise<void> => {
    server.kill("SIGKILL");
    await exited;
  };
  return { port, url: `redis://127.0.0.1:${port}`, stop };
}
