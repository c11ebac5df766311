// Calls the built library twice, and prints the seconds of the second call: node call.js <command> <use as JSON>
import { statSync } from "node:fs";
import * as whynet from "../../dist/lib/index.js";

const command = process.argv[2];
const { inputs, options } = JSON.parse(process.argv[3]);

async function call() {
  if (command !== "check" || !statSync(inputs[0]).isDirectory())
    return [await Reflect.get(whynet, command)(...inputs, options)].flat();
  const results = [];
  for await (const result of whynet.checkAll(inputs, options)) results.push(result);
  return results;
}

await call();
const started = performance.now();
const results = await call();
const isAnswered = results.every((result) => !whynet.isBadInput(result) && result.verdict !== "unknown");
console.log(isAnswered ? (performance.now() - started) / 1000 : NaN);
