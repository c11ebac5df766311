import { spawnSync } from "node:child_process";
import { findChromium } from "../test/support/chromium.js";

/** Runs apt-get as root, or through a sudo that needs no password. */
function aptGet(...args: string[]): boolean {
  const command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes", "--quiet", ...args];
  const [program, ...rest] = process.getuid?.() === 0 ? command : ["sudo", "--non-interactive", ...command];
  return spawnSync(program, rest, { stdio: "inherit" }).status === 0;
}

if (findChromium() === undefined) {
  console.log("The tests of the reports need Chromium. Installing Debian's package.");
  if (aptGet("update"))
    aptGet("install", "--no-install-recommends", "chromium", "fonts-liberation", "fonts-dejavu-core");
}
if (findChromium() === undefined) {
  console.warn("Chromium is missing, so the browser tests cannot run. Install it, or name it in WHYNET_CHROMIUM.");
  if (process.argv.includes("--required")) process.exitCode = 1;
}
