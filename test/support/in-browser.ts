import { build } from "esbuild";
import type { Browser, Page } from "playwright-core";

/** What a user's bundler makes of a module, with no setting but the format. */
export async function bundled(contents: string, minify = false): Promise<string> {
  const stdin = { contents, resolveDir: process.cwd() };
  return (await build({ stdin, bundle: true, minify, format: "iife", write: false })).outputFiles[0].text;
}

/** An empty page, without a network, that has the browser entry as `whynet`. */
export async function pageWithWhynet(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ offline: true });
  await page.addScriptTag({ content: await bundled('import * as all from "whynet/browser"; window.whynet = all;') });
  return page;
}
