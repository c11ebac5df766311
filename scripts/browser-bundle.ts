import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { licences } from "./page-assets.js";

/** In a browser, `name.browser.ts` takes the place of `name.ts`. What else imports a module of Node fails the build. */
const browserTwins: Plugin = {
  name: "browser-twins",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const twin = join(resolveDir, path.replace(/\.js$/, ".browser.ts"));
      return existsSync(twin) ? { path: twin } : undefined;
    });
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({
      errors: [{ text: `A browser has no "${path}". Move its use to a file that has a twin; see docs/browser.md.` }],
    }));
  },
};

/** One module that imports nothing, so that any bundler, worker or script tag takes it as it is. */
export async function bundleForBrowsers(outfile: string): Promise<void> {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/browser.ts"],
    bundle: true,
    format: "esm",
    target: "es2023",
    write: false,
    metafile: true,
    plugins: [browserTwins],
    // A browser knows all encodings itself.
    alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-browser.js" },
  });
  mkdirSync(dirname(outfile), { recursive: true });
  writeFileSync(outfile, outputFiles[0].text + licences(Object.keys(metafile.inputs)));
}
