import type { Arc, Net } from "../../src/net/net.js";

/** Draws a workflow net between numbered places. */
class Sketch {
  private readonly arcs: Arc[] = [];
  private places = 0;
  private transitions = 0;

  place(): number {
    return this.places++;
  }

  step(inputs: readonly number[], outputs: readonly number[]): void {
    const transition = this.transitions++;
    for (const place of inputs) this.arcs.push({ kind: "input", place, transition, weight: 1 });
    for (const place of outputs) this.arcs.push({ kind: "output", place, transition, weight: 1 });
  }

  /** A step to a new place. */
  after(...inputs: number[]): number {
    const place = this.place();
    this.step(inputs, [place]);
    return place;
  }

  fork(from: number, branches: number): number[] {
    const places = Array.from({ length: branches }, () => this.place());
    this.step([from], places);
    return places;
  }

  merge(branches: readonly number[]): number {
    const place = this.place();
    for (const branch of branches) this.step([branch], [place]);
    return place;
  }

  /** The first place is `start`, and the last `end`. */
  toNet(): Net {
    const node = (id: string) => ({ id, origin: { id } });
    const nameOf = (place: number): string => (place === 0 ? "start" : place === this.places - 1 ? "end" : `p${place}`);
    return {
      places: Array.from({ length: this.places }, (_, at) => ({ ...node(nameOf(at)), tokens: Number(at === 0) })),
      transitions: Array.from({ length: this.transitions }, (_, at) => node(`t${at}`)),
      arcs: this.arcs,
      finalMarkings: [],
    };
  }
}

/** Draws a part that starts at a place, and returns the place where it ends. */
type Block = (sketch: Sketch, from: number) => number;

const task: Block = (sketch, from) => sketch.after(from);
const choice: Block = (sketch, from) => sketch.merge([sketch.after(from), sketch.after(from)]);

const looped =
  (body: Block): Block =>
  (sketch, from) => {
    const entry = sketch.after(from);
    const exit = body(sketch, entry);
    sketch.step([exit], [entry]);
    return sketch.after(exit);
  };

export const FAULTS = {
  /** Two branches choose, and the joins that follow need them to agree. */
  deadlock: (sketch, from) => {
    const [left, right] = sketch.fork(from, 2).map((place) => [sketch.after(place), sketch.after(place)]);
    return sketch.merge([sketch.after(left[0], right[0]), sketch.after(left[1], right[1])]);
  },
  /** One way of a choice forks, and its branches merge. */
  "lack-of-synchronization": (sketch, from) => sketch.merge([sketch.after(from), ...sketch.fork(from, 2)]),
} satisfies Record<string, Block>;

const inSequence =
  (part: Block) =>
  (size: number, last: Block): Block =>
  (sketch, from) => {
    let place = from;
    for (let index = 1; index < size; index++) place = part(sketch, place);
    return last(sketch, place);
  };

const inParallel =
  (part: Block) =>
  (size: number, last: Block): Block =>
  (sketch, from) => {
    const join = sketch.fork(from, size).map((start, index) => (index < size - 1 ? part : last)(sketch, start));
    const place = sketch.place();
    sketch.step(join, [place]);
    return place;
  };

/** Each level starts at a place, and gives the place where its inside starts and a way to close it. */
type Level = (sketch: Sketch, from: number) => [inside: number, close: (end: number) => number];

const forking: Level = (sketch, from) => {
  const [inside, beside] = sketch.fork(from, 2);
  return [inside, (end) => sketch.after(end, sketch.after(beside))];
};
const choosing: Level = (sketch, from) => [sketch.after(from), (end) => sketch.merge([end, from])];
const looping: Level = (sketch, from) => {
  const entry = sketch.after(from);
  return [entry, (end) => (sketch.step([end], [entry]), sketch.after(end))];
};

const nesting =
  (...levels: Level[]) =>
  (size: number, innermost: Block): Block =>
  (sketch, from) => {
    let place = from;
    const closers = Array.from({ length: size }, (_, depth) => {
      const [inside, close] = levels[depth % levels.length](sketch, place);
      place = inside;
      return close;
    });
    return closers.reduceRight((end, close) => close(end), innermost(sketch, place));
  };

/** Each takes a size, and the block that stands last or innermost. */
export const SHAPES = {
  chain: (size, last) => inSequence(task)(10 * size, last),
  parallel: inParallel(task),
  choices: inSequence(choice),
  "wide-choice": (size, last) => (sketch, from) =>
    sketch.merge(
      Array.from({ length: size }, (_, index) => (index < size - 1 ? task : last)(sketch, sketch.after(from))),
    ),
  "parallel-choices": inParallel(choice),
  "parallel-loops": inParallel(looped(task)),
  "nested-forks": nesting(forking),
  "nested-choices": nesting(choosing),
  "nested-mix": nesting(forking, choosing, looping),
} satisfies Record<string, (size: number, last: Block) => Block>;

export interface LargeNet {
  readonly shape: keyof typeof SHAPES;
  /** Branches, choices or levels; a chain has ten times as many steps. */
  readonly size: number;
  readonly fault?: keyof typeof FAULTS;
  readonly at?: "early" | "inside" | "late";
  /** The whole may be repeated. */
  readonly loop?: boolean;
}

/** A workflow net from `start` to `end`, which is sound unless it has a fault. */
export function largeNet({ shape, size, fault, at = "inside", loop = false }: LargeNet): Net {
  const sketch = new Sketch();
  const partAt = (position: LargeNet["at"]): Block => (fault !== undefined && at === position ? FAULTS[fault] : task);
  const whole: Block = (_, from) =>
    partAt("late")(sketch, SHAPES[shape](size, partAt("inside"))(sketch, partAt("early")(sketch, from)));
  sketch.after((loop ? looped(whole) : whole)(sketch, sketch.place()));
  return sketch.toNet();
}
