// The demo's net is unsound on purpose, so exit code 1 is its success.
import { spawnSync } from "node:child_process";

const { status } = spawnSync(process.execPath, ["bin/whynet", "check", "nets/order.pnml"], { stdio: "inherit" });
process.exitCode = status === 1 ? 0 : 1;
