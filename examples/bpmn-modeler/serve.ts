import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const bundler = await context({
  absWorkingDir: here,
  entryPoints: ["main.ts", "worker.ts"],
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".bpmn": "text", ".eot": "empty", ".svg": "dataurl" },
  outdir: here,
  write: false,
});
const { port } = await bundler.serve({ host: "127.0.0.1", servedir: here });
console.log(`Open http://127.0.0.1:${port}/ and draw. Ctrl+C ends.`);
