const times = (count: number, part: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => part(index)).join(" ");

const plain = (n: number): string => `split>a${n}>b${n}>join`;
const choosing = (n: number): string => `split>x${n}:xor>a${n}>m${n}:xor>b${n}>join x${n}>c${n}>m${n}`;
const leaving = (event: string) => (n: number) => `split>a${n}>x${n}:xor>join x${n}>c${n}>k${n}:end/${event}`;
const fan = (branch = plain, split = "and", join = split): string => `split:${split} join:${join} ${times(50, branch)}`;
const once = (body: string): string => `${body} s:start>split join>e:end`;
const guarded = (body: string): string => `w:sub { ${body} } s0:start>w>e0:end late/timer@w>e1:end`;
const blocks = (count: number, type: (n: number) => string): string =>
  `s:start>j0:xor ${times(count, (n) => `j${n}>g${n}:${type(n)}>a${n}>j${n + 1}:${type(n)} g${n}>b${n}>j${n + 1} g${n}>c${n}>j${n + 1}`)}`;
const mixed = (n: number): string => ["and", "xor", "or"][n % 3];
const long = (n: number): string => `split>${times(100, (step) => `t${n}_${step}>`).replaceAll(" ", "")}join`;

const nested = (depth: number): string =>
  `${times(depth, (n) => `s${n}:start w${n}:sub {`)} a ${times(depth, (up) => `} s${depth - 1 - up}>w${depth - 1 - up} t${up}/timer@w${depth - 1 - up}`)}`;

/** Sketches of wide and of large models, each with its verdict. */
export const SHAPES: Record<string, [sketch: string, verdict: string]> = {
  "50 parallel branches": [once(fan()), "holds"],
  "50 branches, a choice in each": [once(fan(choosing)), "holds"],
  "50 branches in a sub-process with a boundary event": [guarded(once(fan(choosing))), "holds"],
  "50 branches, retried from the boundary event": [`${guarded(once(fan(choosing)))} again/error@w>w`, "holds"],
  "50 branches beside a terminate event": [`${once(fan(choosing))} s>wait:catch/timer>stop:end/terminate`, "holds"],
  "50 branches that can each terminate": [once(fan(leaving("terminate"))), "holds"],
  "50 branches that can each throw an error": [
    `w:sub { ${once(fan(leaving("error")))} } s0:start>w>e0:end failed/error@w>mend>e1:end`,
    "holds",
  ],
  "50 branches under an event sub-process": [`${once(fan(choosing))} h:handler { hs:start/message>he:end }`, "holds"],
  "50 branches between inclusive gateways": [once(fan(choosing, "or")), "holds"],
  "50 inclusive branches that a timer can divert": [
    once(fan((n) => `${plain(n)} t${n}/timer@a${n}>e${n}:end`, "or")),
    "holds",
  ],
  "50 sub-processes between inclusive gateways": [
    once(fan((n) => `split>w${n}:sub { i${n}:start>a${n}>o${n}:end } w${n}>join`, "or")),
    "holds",
  ],
  "50 branches into an inclusive join": [once(fan(choosing, "and", "or")), "holds"],
  "50 branches into an exclusive merge": [once(fan(plain, "and", "xor")), "violated"],
  "50 inclusive branches into a parallel join": [once(fan(plain, "or", "and")), "violated"],
  "50 branches, one diverted from the join": [`${once(fan(choosing))} x25>out:end`, "violated"],
  "50 nested sub-processes, a timer on each": [nested(50), "holds"],
  "5,000 nodes in 1,000 blocks": [`${blocks(1000, mixed)} j1000>e:end`, "holds"],
  "5,000 nodes in a loop": [`${blocks(1000, mixed)} j1000>more:xor>e:end more>j0`, "holds"],
  "5,000 nodes in a sub-process with a boundary event": [guarded(`${blocks(1000, mixed)} j1000>e:end`), "holds"],
  "5,000 nodes in 50 branches": [once(fan(long)), "holds"],
  "5,000 nodes in 50 branches, with a boundary event": [guarded(once(fan(long))), "holds"],
  "5,000 nodes, a deadlock at the end": [`${blocks(1000, mixed)} j1000>x:xor>y>z:and>e:end x>z`, "violated"],
  "5,000 nodes, two tokens at the end": [`${blocks(1000, mixed)} j1000>x:and>y>z:xor>e:end x>z`, "violated"],
};

export function hugeShapes(): typeof SHAPES {
  const chain = `s:start>t0 ${times(100_000, (n) => `t${n}>t${n + 1}`)}`;
  const wide = (split: string, join = split): string =>
    once(`split:${split} join:${join} ${times(10_000, (n) => `split>a${n}>join`)}`);
  return {
    "100,000 tasks in a chain": [chain, "holds"],
    "100,000 tasks, a deadlock at the end": [`${chain} t100000>x:xor>y>z:and x>z`, "violated"],
    "10,000 parallel branches": [wide("and"), "holds"],
    "10,000 inclusive branches": [wide("or"), "holds"],
    "10,000 exclusive branches": [wide("xor"), "holds"],
    "10,000 parallel branches into an exclusive merge": [wide("and", "xor"), "violated"],
    "400 nested sub-processes, a timer on each": [nested(400), "holds"],
    "2,000 pools that pass a message on": [
      times(2_000, (n) => `s${n}:start>a${n} ${n > 0 ? `a${n - 1}~s${n}` : ""} |`),
      "holds",
    ],
  };
}
