import { findProgram } from "./programs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

export function findChromium(): string | undefined {
  return findProgram("WHYNET_CHROMIUM", NAMES);
}

export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  const executablePath = findChromium();
  if (executablePath === undefined) throw new Error("Chromium is not on the PATH; WHYNET_CHROMIUM can name it.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
