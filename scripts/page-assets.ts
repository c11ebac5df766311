import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";

const ROOT = "src/report/html";

const declaration = (kind: string): string => `declare const asset: { readonly kind: "${kind}"; readonly code: string };
export default asset;
`;

/**
 * Bundles each `name.client.ts` and each `name.css` of the reports into a module whose default export is an `Asset`:
 * `name.client.generated.js` and `name.generated.js`.
 */
export async function bundlePageAssets(): Promise<void> {
  const files = readdirSync(ROOT, { recursive: true, encoding: "utf8" }).filter((file) =>
    /\.(client\.ts|css)$/.test(file),
  );
  await Promise.all(files.map((file) => bundle(join(ROOT, file))));
}

/** Moves each asset out of the bundle in `folder` to a file beside it, so that a start without a report reads none. */
export function assetsBeside(folder: string): Plugin {
  return {
    name: "page-assets",
    setup(bundler) {
      bundler.onLoad({ filter: /report.html.*\.generated\.js$/ }, async ({ path }) => {
        const { kind, code } = (await import(pathToFileURL(path).href)).default;
        const file = `page/${relative(ROOT, path).replace(/\W+/g, "-")}.txt`;
        mkdirSync(join(folder, "page"), { recursive: true });
        writeFileSync(join(folder, file), code);
        return {
          contents: `import { readFileSync } from "node:fs";
            export default { kind: "${kind}", code: readFileSync(new URL("${file}", import.meta.url), "utf8") };`,
        };
      });
    },
  };
}

async function bundle(path: string): Promise<void> {
  const kind = path.endsWith(".css") ? "style" : "script";
  const { outputFiles, metafile } = await build({
    entryPoints: [path],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    target: "es2022",
    legalComments: "eof",
    metafile: true,
    loader: { ".woff": "dataurl", ".woff2": "dataurl", ".svg": "dataurl" },
    // Graphviz's loader names these for Node, and does not reach them in a browser.
    external: ["fs", "path", "module", "node:*"],
  });
  // esbuild escapes closing tags. An opening comment would also change how a browser finds the end of a script.
  const code = (outputFiles[0].text + licences(Object.keys(metafile.inputs))).replaceAll("<!--", "\\x3c!--");
  const stem = path.replace(/\.(ts|css)$/, ".generated");
  writeFileSync(`${stem}.js`, `export default ${JSON.stringify({ kind, code })};\n`);
  writeFileSync(`${stem}.d.ts`, declaration(kind));
}

/** A bundle is a copy of the packages in it, so it carries their licences as a comment. */
export function licences(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const packagesOf = new Map<string, string[]>();
  for (const folder of folders) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = file && readFileSync(join(folder, file), "utf8").trim().replaceAll("*/", "* /");
    if (text) packagesOf.set(text, [...(packagesOf.get(text) ?? []), folder.split("node_modules/").at(-1)!]);
  }
  return [...packagesOf].map(([text, names]) => `/* ${names.join(", ")}\n${text} */\n`).join("");
}
