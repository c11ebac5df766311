import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { describe, test, type TestContext } from "vitest";
import { collected } from "../../../src/core/arrays.js";
import { compressed, expanded, idOf } from "../../../src/tasks/queue/parcel.js";
import { startWhynet, timeless } from "../../support/background.js";
import { builtLibrary } from "../../support/campaigns.js";
import { findRedis, freePort, startRedis } from "../../support/redis.js";

/** A server, a folder with a copy of the examples, and an empty one for workers, all of this test alone. */
async function stage(context: TestContext, password?: string) {
  const server = await startRedis({ password });
  const [here, there] = [0, 1].map(() => mkdtempSync(join(tmpdir(), "whynet-")));
  cpSync("nets", here, { recursive: true });
  const redis = new Redis(server.port, "127.0.0.1", { password }).on("error", () => undefined);
  context.onTestFinished(async () => {
    redis.disconnect();
    await server.stop();
    for (const folder of [here, there]) rmSync(folder, { recursive: true });
  });
  const local = (...args: string[]) => startWhynet([...args, "--json"], { cwd: here, context });
  return {
    server,
    redis,
    here,
    there,
    local,
    submit: (...args: string[]) => local(...args, "--queue", server.url),
    worker: (...args: string[]) =>
      startWhynet(["worker", "--queue", server.url, "--json", ...args], { cwd: there, context, mishaps: true }),
    copy: (name: string) => (cpSync("nets/order.pnml", join(here, name)), name),
  };
}

// These mostly wait, so they wait together.
describe.skipIf(findRedis() === undefined).concurrent("a queue", { timeout: 120_000 }, () => {
  test("gives the local results and files from a worker that has none of the inputs", async (context) => {
    const { expect } = context;
    const { here, there, local, submit, worker, redis } = await stage(context);
    writeFileSync(join(here, "paid.formula"), "EF paid > 0");
    writeFileSync(join(here, "rates.csv"), "SAMPLE,0.3\n");
    const working = worker();
    const commands = [
      ["check", "order.pnml", "missing.pnml", "trip.bpel", "permit.proc", "--report", "out"],
      ["check", "order.pnml", "--formula", "paid.formula"],
      ["check", "trip.bpmn", "--fix", "fixed.bpmn"],
      ["states", "order.pnml", "mutex.lola"],
      ["localize", "quote.bpel"],
      ["diagnose", "sample-test.proc", "sample-test.jsonl", "sample-test.jsonl", "--priors", "rates.csv"],
      ["diagnose", "order-fulfilment.proc", "order-fulfilment.csv", "--shard", "2/2"],
    ];
    const queued = await Promise.all(commands.map((args) => submit(...args).ended));
    expect(readdirSync(join(here, "out"))).toEqual(expect.arrayContaining(["index.html", "trip.bpel.html"]));
    expect(readFileSync(join(here, "fixed.bpmn"), "utf8")).toContain("definitions");
    expect(readdirSync(there)).toEqual([]);
    for (const [index, args] of commands.entries()) {
      const { status, results } = await local(...args).ended;
      expect([queued[index].status, timeless(queued[index].results)]).toEqual([status, timeless(results)]);
    }
    working.child.kill("SIGTERM");
    const { status, results } = await working.ended;
    expect([status, results.length]).toEqual([0, 14]);
    const lifetimes = await Promise.all((await redis.keys("*")).map(async (key) => [key, await redis.ttl(key)]));
    expect(lifetimes.filter(([, seconds]) => seconds === -1)).toEqual([]);
  });

  test("resumes without redoing a job, but redoes what has changed", async (context) => {
    const { expect } = context;
    const { here, submit, worker, copy } = await stage(context);
    const models = ["order.pnml", "trip.bpel", copy("busy.pnml")];
    const interrupted = submit("check", ...models);
    await interrupted.says("stderr", "Waiting for a worker");
    const working = worker("--threads", "1");
    await interrupted.says("stdout", "trip.bpel");
    interrupted.child.kill("SIGKILL");
    // The last job keeps its thread busy for longer than a lock lasts.
    const resumed = await submit("check", ...models).ended;
    expect(resumed.results.map(({ model }) => model)).toEqual(models);
    expect(resumed.stderr).toMatch(/[23] jobs done already/);
    appendFileSync(join(here, "trip.wsdl"), "<!-- changed -->");
    await submit("check", ...models).ended;
    await submit("check", "order.pnml", "--property", "safe").ended;
    working.child.kill("SIGINT");
    const { status, results, stderr } = await working.ended;
    expect([status, results.map(({ model }) => model)]).toEqual([130, [...models, "trip.bpel", "order.pnml"]]);
    expect(stderr.match(/mishap/g)).toHaveLength(1);
  });

  test.for(["SIGKILL", "SIGTERM"] as const)(
    "gives another worker the job of one that got %s",
    async (signal, context) => {
      const { submit, worker, copy, server, there } = await stage(context);
      const models = [copy("hangs.pnml"), "claim.pnml"];
      const campaign = submit("check", ...models);
      const first = worker();
      await first.says("stderr", "mishap");
      first.child.kill(signal);
      startWhynet(["worker", server.url], { cwd: there, context });
      const { results } = await campaign.ended;
      context.expect(results).toMatchObject(models.map((model) => ({ model, verdict: "violated" })));
    },
  );

  test("gives up a job that kills every worker, and no other", async (context) => {
    const { submit, worker, copy } = await stage(context);
    const campaign = submit("check", "order.pnml", copy("poison.pnml"), "claim.pnml");
    for (let deaths = 0; deaths < 3; deaths++) await worker().ended;
    worker();
    const { status, results } = await campaign.ended;
    context
      .expect([status, results])
      .toMatchObject([
        2,
        [
          { verdict: "violated" },
          { error: { message: context.expect.stringContaining("3 times") } },
          { verdict: "violated" },
        ],
      ]);
  });

  test("outlives a server that restarts and has forgotten everything", async (context) => {
    const { submit, worker, server } = await stage(context);
    const working = worker();
    await working.says("stderr", "takes jobs");
    working.child.kill("SIGSTOP");
    const campaign = submit("states", "order.pnml", "claim.pnml");
    await campaign.says("stderr", "Waiting for a worker");
    await server.stop();
    working.child.kill("SIGCONT");
    await campaign.says("stderr", "is lost");
    context.onTestFinished((await startRedis({ port: server.port })).stop);
    context
      .expect((await campaign.ended).results)
      .toMatchObject([{ model: "order.pnml" }, { states: context.expect.any(String) }]);
  });

  test("has a worker refuse a job that is none, and read no file of its own", async (context) => {
    const { expect } = context;
    const { worker, redis, there } = await stage(context);
    writeFileSync(join(there, "own.formula"), "EF paid > 0");
    const working = worker();
    await working.says("stderr", "takes jobs");
    await expect.poll(() => redis.keys("*:presence")).toHaveLength(1);
    const queue = new Queue((await redis.keys("*:presence"))[0].split(":")[1], { connection: redis, prefix: "whynet" });
    const add = async (order: object) => {
      const json = JSON.stringify({ command: "check", options: {}, files: { contents: [], folders: [] }, ...order });
      await queue.add("check", (await compressed(json)).toString("base64"), { jobId: idOf(json) });
      return idOf(json);
    };
    await queue.add("other", { some: "thing" });
    await working.says("stderr", "This is no job of whynet.");
    await add({ input: "own.pnml" });
    await working.says("stderr", '"input" is wrong');
    const input = { name: "n.pnml", content: readFileSync("nets/order.pnml", "utf8") };
    await add({ input, options: { priors: "own.csv" } });
    await working.says("stderr", '"options.priors" is wrong');
    const id = await add({ input, options: { formula: "own.formula" } });
    await working.says("stdout", "n.pnml");
    const reply = await expanded((await redis.getBuffer((await redis.keys(`*:reply:${id}`))[0]))!);
    expect(JSON.parse(reply).result.error.message).toContain("there is no such file");
  });

  test("works through the library, behind a password that no message repeats", async (context) => {
    const { expect } = context;
    const { server } = await stage(context, "right/secret");
    const { checkAll, worker } = await builtLibrary();
    const queue = server.url.replace("//", "//:right%2Fsecret@");
    const stop = new AbortController();
    const working = worker(queue, { signal: stop.signal, threads: 1 });
    const models = ["nets/order.pnml", "nets/claim.pnml"];
    expect(timeless(await collected(checkAll(models, { queue })))).toEqual(timeless(await collected(checkAll(models))));
    stop.abort();
    expect(await working).toEqual({ jobs: 2 });
    const waiting = await collected(checkAll("nets/trip.bpmn", { queue, signal: AbortSignal.timeout(300) }));
    expect(waiting).toMatchObject([{ verdict: "unknown", stoppedBy: "signal" }]);

    const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
    await once(silent, "listening");
    context.onTestFinished(() => void silent.close());
    for (const [url, reason] of [
      [server.url, "needs a password"],
      [server.url.replace("//", "//:wrong-secret@"), "refuses the user or the password"],
      [`${queue}/99`, "DB index is out of range"],
      [`redis://:secret@127.0.0.1:${await freePort()}`, "connection refused"],
      [`redis://:secret@127.0.0.1:${(silent.address() as AddressInfo).port}`, "does not answer"],
      [server.url.replace("//", "//:right/secret@"), "must be a URL"],
    ]) {
      const results = [await worker(url), ...(await collected(checkAll(models, { queue: url })))];
      expect(results).toMatchObject(Array(2).fill({ error: { message: expect.stringContaining(reason) } }));
      expect(JSON.stringify(results)).not.toContain("secret");
    }
  });
});
