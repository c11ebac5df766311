// Preloaded into whynet, this makes a further thread misbehave when it is given a model of one of these names.
// To be sure that a further thread gets one, the main thread dawdles over each model whose name has "slow" in it.
const fs = require("node:fs");
const { isMainThread, parentPort } = require("node:worker_threads");

const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const MISHAPS = {
  hangs: () => pause(Infinity),
  busy: () => pause(6000),
  swells: () => {
    for (const heap = []; ;) heap.push(Array.from({ length: 10_000 }, () => ({})));
  },
  exits: () => process.exit(9),
  poison: () => process.kill(process.pid, "SIGKILL"),
};

if (isMainThread) {
  const { readFileSync } = fs;
  fs.readFileSync = (path, ...rest) => {
    if (/slow[^/]*\.pnml$/.test(String(path))) pause(100);
    return readFileSync(path, ...rest);
  };
} else {
  const { on } = parentPort;
  parentPort.on = (event, listener) =>
    on.call(parentPort, event, (message) => {
      const { input } = message?.order ?? {};
      const mishap = MISHAPS[/(\w+)\.pnml$/.exec(input?.name ?? input)?.[1]];
      if (mishap && !(message.claim && Atomics.exchange(message.claim, 0, 1))) {
        fs.writeSync(2, "mishap\n");
        mishap();
      }
      listener(message);
    });
}
