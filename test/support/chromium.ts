import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** The browser that `WHYNET_CHROMIUM` names, or else the first on the PATH. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.WHYNET_CHROMIUM || candidates.find((path) => existsSync(path));
}

export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  const executablePath = findChromium();
  if (executablePath === undefined) throw new Error("Chromium is not on the PATH; WHYNET_CHROMIUM can name it.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
