/* Installs Debian's packages of the programs that the tests need. With --required, one that is still missing fails. */
import { spawnSync } from "node:child_process";
import { findChromium } from "../test/support/chromium.js";
import { findRedis } from "../test/support/redis.js";

const PROGRAMS = [
  {
    name: "Chromium",
    tests: "in a browser",
    find: findChromium,
    variable: "WHYNET_CHROMIUM",
    packages: ["chromium", "fonts-liberation", "fonts-dejavu-core"],
  },
  {
    name: "redis-server",
    tests: "of the queue",
    find: findRedis,
    variable: "WHYNET_REDIS_SERVER",
    packages: ["redis-server"],
  },
];

/** Runs apt-get as root, or through a sudo that needs no password. */
function aptGet(...args: string[]): boolean {
  const command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes", "--quiet", ...args];
  const [program, ...rest] = process.getuid?.() === 0 ? command : ["sudo", "--non-interactive", ...command];
  return spawnSync(program, rest, { stdio: "inherit" }).status === 0;
}

const missing = (): typeof PROGRAMS => PROGRAMS.filter(({ find }) => find() === undefined);

for (const { name, tests } of missing()) console.log(`The tests ${tests} need ${name}. Installing Debian's package.`);
if (missing().length > 0 && aptGet("update"))
  aptGet("install", "--no-install-recommends", ...missing().flatMap(({ packages }) => packages));
for (const { name, tests, variable } of missing()) {
  console.warn(`${name} is missing, so the tests ${tests} cannot run. Install it, or name it in ${variable}.`);
  if (process.argv.includes("--required")) process.exitCode = 1;
}
