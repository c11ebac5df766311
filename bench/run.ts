import { existsSync, readdirSync, readFileSync } from "node:fs";

/** A benchmark is a file of this folder whose default export takes the remaining arguments. */
const [name, ...args] = process.argv.slice(2);
const file = new URL(`${name}.ts`, import.meta.url);
const isBenchmark = (url: URL): boolean => existsSync(url) && /^export default/m.test(readFileSync(url, "utf8"));

if (name !== undefined && isBenchmark(file)) await (await import(file.href)).default(args);
else {
  const names = readdirSync(new URL(".", import.meta.url))
    .filter((entry) => entry.endsWith(".ts") && isBenchmark(new URL(entry, import.meta.url)))
    .map((entry) => entry.slice(0, -".ts".length));
  console.error(`Usage: npm run bench -- <${names.join("|")}> [options]`);
  process.exitCode = 2;
}
