/* Processes and their logs, of a given size. */
import { bpmnOf } from "../../test/support/bpmn-sketch.js";
import { times } from "../../test/support/times.js";

const GATEWAYS = ["and", "xor", "or"];

/** Blocks of two tasks between gateways of each kind in turn, then a choice into a parallel join. */
export function bpmnBlocks(nodes: number): string {
  const count = nodes / 4;
  const block = (n: number): string => {
    const kind = GATEWAYS[n % GATEWAYS.length];
    return `j${n}>g${n}:${kind}>a${n}>j${n + 1}:${kind} g${n}>b${n}>j${n + 1}`;
  };
  return bpmnOf(`s:start>j0 ${times(count, block).join(" ")} j${count}>x:xor>y>z:and>e:end x>z`);
}

/** Stages that each pass a value on; every tenth decides. */
export function pipeline(calls: number): string {
  const stage = (n: number): string =>
    n % 10 === 9
      ? `if Is${n}(v${n}) { v${n + 1} = S${n}(v${n}) } else { v${n + 1} = T${n}(v${n}) }`
      : `v${n + 1} = S${n}(v${n})`;
  return `process Pipeline(v0) {\n${times(calls, stage).join("\n")}\nguard Fits(v${calls})\n}\n`;
}

/** A run of `pipeline` whose guard fails. */
export function pipelineTrace(calls: number): string {
  const event = (activity: string, inputs: unknown[], output: unknown): string =>
    JSON.stringify({ id: activity, activity, in: inputs, out: [output] });
  const stages = times(calls, (n) => event(`S${n}`, [`x${n}`], `x${n + 1}`));
  return [event("START", [], "x0"), ...stages, event("Fits", [`x${calls}`], false), ""].join("\n");
}

/** Services that pass a request along and its answer back; each may also refuse. */
export function relay(services: number): string {
  const service = (n: number): string => {
    const [before, after] = [`S${n}`, `S${n + 2}`];
    const decides = `choose { send yes to ${before} } or { send no to ${before} }`;
    const asks = `send ask to ${after}; pick { on yes from ${after} { ${decides} } on no from ${after} { send no to ${before} } }`;
    return `process S${n + 1} { receive ask from ${before}; ${n === services - 2 ? decides : asks} }`;
  };
  const client = "process S0 { send ask to S1; pick { on yes from S1 {} on no from S1 {} } }";
  return [client, ...times(services - 1, service), ""].join("\n");
}

/** Ten threads that count under a lock, in about `events` events. */
export function lockedCounter(events: number): string {
  return `val r = Ref(0)  val lock = Semaphore(1)
    def work(0) = stop  def work(i) = lock.acquire() >> r := r? + 1 >> lock.release() >> work(i - 1)
    # (upto(10) >> work(${Math.ceil(events / 80)}) ; r?)`;
}
