import { indicesWhere, withRoom } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import { Random } from "../../core/random.js";
import type { Marking } from "../../net/net.js";
import type { Structure } from "../../net/structure.js";
import { Circuit } from "./circuit.js";
import type { Target } from "./goal.js";

/** How a walk chooses among the enabled transitions. */
const UNIFORM = 0;
/** Mostly the one enabled last, which drives one thread far ahead of the others. */
const NEWEST = 1;
/** The best of a few, by a ranking drawn for this walk. */
const RANKED = 2;
/** The least fired of a few, which finds the corners of a net. */
const RAREST = 3;
/** The same one again while it can, which empties and fills places with many tokens. */
const REPEATING = 4;
/** The best of all by the ranking, which starves whole parts of the net, with a rare random step to leave cycles. */
const STRICT = 5;
/** One of those that the guide still asks for. */
const GUIDED = 6;
const STYLES = [UNIFORM, RAREST, NEWEST, RANKED, REPEATING, STRICT, RAREST];

const STEPS_A_TURN = 2000;
const SHORTEST_WALK = 64;
const LONGEST_WALK = 2 ** 21;
const COMPARED = 4;
const MOST_COMPARED = 32;

/** Random walks from the initial marking, in changing styles, that watch many targets at once. */
export class Walker {
  readonly circuit: Circuit;
  /** Steps of all walks so far. */
  steps = 0;

  /** The indices of the targets that are conditions, and of the others that are still sought. */
  private readonly conditions: number[];
  private readonly deadlocks: number[];
  private path: Int32Array = new Int32Array(SHORTEST_WALK);
  private length = 0;
  private limit = 0;
  private style = UNIFORM;
  private salt = 0;
  private walks = 0;
  private readonly fired: Float64Array;
  private guide: Float64Array | undefined;
  private readonly wanted: Float64Array;
  private readonly random: Random;

  constructor(structure: Structure, targets: readonly Target[], seed: number) {
    this.conditions = indicesWhere(targets, ({ op }) => op !== "deadlock");
    this.deadlocks = indicesWhere(targets, ({ op }) => op === "deadlock");
    this.circuit = new Circuit(
      structure,
      targets.filter((target) => target.op !== "deadlock"),
    );
    this.fired = new Float64Array(structure.rules.length);
    this.wanted = new Float64Array(structure.rules.length);
    this.random = new Random(seed);
  }

  /** The walk so far. */
  get trail(): number[] {
    return Array.from(this.path.subarray(0, this.length));
  }

  /** From now on, every other walk tries to fire each transition this often. */
  follow(firings: Float64Array): void {
    this.guide = firings;
    this.limit = 0;
  }

  /** Walks at most about `steps` steps, and stops where it meets targets for the first time. Returns their indices. */
  advance(steps = STEPS_A_TURN): number[] {
    const { circuit } = this;
    try {
      if (!this.walk(steps)) return [];
    } catch (error) {
      // The counts have outgrown exact numbers.
      if (!(error instanceof OutOfBudget)) throw error;
      this.restart();
      return [];
    }
    const met = indicesWhere(this.conditions, (_, condition) => circuit.isMet(condition));
    for (const condition of met) circuit.mute(condition);
    return [
      ...met.map((condition) => this.conditions[condition]),
      ...(circuit.enabledCount === 0 ? this.deadlocks.splice(0) : []),
    ];
  }

  private walk(steps: number): boolean {
    const { circuit } = this;
    const seeksDeadlock = this.deadlocks.length > 0;
    for (let left = steps; left > 0; left--) {
      if (circuit.metCount > 0 || (seeksDeadlock && circuit.enabledCount === 0)) return true;
      const transition = circuit.enabledCount === 0 || this.length >= this.limit ? -1 : this.choose();
      if (transition < 0) {
        this.restart();
        left -= this.fired.length >> 6;
        continue;
      }
      circuit.fire(transition);
      this.fired[transition]++;
      if (this.length === this.path.length) this.path = withRoom(this.path, this.length + 1);
      this.path[this.length++] = transition;
    }
    return false;
  }

  private restart(): void {
    const { random } = this;
    this.steps += this.length;
    this.length = 0;
    this.circuit.restart();
    this.salt = random.below(2 ** 30);
    if (this.guide !== undefined && this.style !== GUIDED) {
      this.wanted.set(this.guide);
      this.style = GUIDED;
      this.limit = LONGEST_WALK;
      return;
    }
    this.style = STYLES[this.walks++ % STYLES.length];
    // Each length gets about the same share of the steps.
    const longest = Math.min(LONGEST_WALK, 4 * SHORTEST_WALK + this.steps / 8);
    for (this.limit = SHORTEST_WALK; this.limit < longest && random.below(3) > 0;) this.limit *= 2;
  }

  /** An enabled transition, or -1 to end the walk. */
  private choose(): number {
    const { random, circuit } = this;
    const { enabled, enabledCount } = circuit;
    const any = enabled[random.below(enabledCount)];
    switch (this.style) {
      case NEWEST:
        return random.below(16) === 0 ? any : enabled[enabledCount - 1 - random.below(Math.min(2, enabledCount))];
      case REPEATING: {
        const last = this.path[Math.max(0, this.length - 1)];
        return circuit.isEnabled(last) && random.below(4 << (this.salt & 7)) > 0 ? last : any;
      }
      case RANKED:
      case RAREST:
        return this.bestOf(any, COMPARED);
      case STRICT:
        return random.below(32) === 0 ? any : this.bestOf(any, MOST_COMPARED);
      case GUIDED:
        return this.nextWanted();
      default:
        return any;
    }
  }

  private bestOf(first: number, compared: number): number {
    const { enabled, enabledCount } = this.circuit;
    let best = first;
    let least = this.cost(first);
    for (let index = Math.min(compared, enabledCount) - 1; index >= 0; index--) {
      const other =
        enabled[enabledCount <= compared && this.style === STRICT ? index : this.random.below(enabledCount)];
      const cost = this.cost(other);
      if (cost >= least) continue;
      best = other;
      least = cost;
    }
    return best;
  }

  private cost(transition: number): number {
    if (this.style === RAREST) return this.fired[transition];
    const mixed = Math.imul(transition ^ this.salt, 0x9e3779b1);
    return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  }

  private nextWanted(): number {
    const { enabled, enabledCount } = this.circuit;
    const first = this.salt & 1 ? this.random.below(enabledCount) : enabledCount - 1;
    for (let offset = 0; offset < enabledCount; offset++) {
      const transition = enabled[(first + enabledCount - offset) % enabledCount];
      if (this.wanted[transition] < 0.5) continue;
      this.wanted[transition]--;
      return transition;
    }
    return -1;
  }
}

const SAMPLES = 64;

/** Some reachable markings, early and late ones. */
export function sampleMarkings(structure: Structure): Marking[] {
  const walker = new Walker(structure, [], 0);
  return Array.from({ length: SAMPLES }, (_, sample) => {
    walker.advance(2 + sample);
    return walker.circuit.counters.slice();
  });
}
