import { ListedSet, type SortedSet } from "../core/index-sets.js";
import { listsOf } from "../core/lists-of.js";
import { Successors, type TransitionSystem } from "../core/transition-system.js";
import { EnabledTransitions } from "./enabled-transitions.js";
import { MarkingTrees, NO_TOKENS } from "./marking-tree.js";
import { MAX_TOKENS, type Marking } from "./net.js";
import { isEnabled, tokensAfter, tooManyTokens, type Amount, type Change, type Structure } from "./structure.js";

/** A place's gap and its count take up to 5 and 8 bytes. */
const MOST_WORDS_A_PLACE = 4;
/** The first word of a state that is a tree. No list starts with it. */
const TREE = 0;
const NO_TREE = -1;
/** Making a tree takes about as long as listing this many places. */
const WORK_OF_A_TREE = 30;

/**
 * A net as a transition system whose current marking can be read, for searches that look at every state.
 *
 * A state with few marked places lists them, about a byte each. Per marked place: the distance from the last one,
 * doubled, plus 1 if a count follows; all in 7-bit digits. A state with many is the number of a tree, and going from
 * one such state to another costs time in their difference alone. So 10,000 parallel branches cost as a chain does.
 */
export class MarkingSystem implements TransitionSystem {
  /** A state with more marked places than this is a tree. */
  static mostListed = 128;

  readonly groups: number;
  /** The current marking. Only the system may change it. */
  readonly marking: Marking;
  /** Its marked places are the first `markedCount` entries; in rising order, unless the state is a tree. */
  readonly marked: Int32Array;
  /** Those with more than one token. */
  readonly crowded: ListedSet;
  /** All its tokens. It is exact, or else at least 2⁵³. */
  tokens = 0;
  /** Roughly the places and transitions that it has looked at so far. */
  work = 0;
  /** Where searches start. */
  initial: Marking;
  /** Flags transitions that count as absent. Changes within the array are seen when the next search starts. */
  forbidden: Uint8Array | undefined;

  private readonly mostListed = MarkingSystem.mostListed;
  private readonly markedSet: ListedSet;
  /** Per place, the transitions to test when it is marked. Each is listed at one of its inputs; without any, last. */
  private readonly watchers: (readonly number[])[];
  private words: Int32Array = new Int32Array(0);
  private byte = 0;
  private stepped: Successors | undefined;
  /** The current marking, if it was entered as a tree. */
  private tree = NO_TREE;
  private trees: MarkingTrees | undefined;
  /** It follows the marking while that is a tree, and else stands at no tokens. */
  private enabledInTree: EnabledTransitions | undefined;
  private forbiddenInTree: Uint8Array | undefined | "stale";

  constructor(
    readonly structure: Structure,
    initial: Marking,
  ) {
    const { rules, consumers } = structure;
    const places = consumers.length;
    this.groups = rules.length;
    this.initial = initial;
    this.marking = new Float64Array(places);
    this.markedSet = new ListedSet(places);
    this.marked = this.markedSet.members;
    this.crowded = new ListedSet(places);
    const rarestInputs = rules.map(({ inputs }) => {
      let rarest = inputs.length === 0 ? places : inputs[0].place;
      for (const { place } of inputs) if (consumers[place].length < consumers[rarest].length) rarest = place;
      return rarest;
    });
    this.watchers = listsOf(places + 1, (add) => rarestInputs.forEach((place, transition) => add(place, transition)));
  }

  get markedCount(): number {
    return this.markedSet.size;
  }

  start(out: Successors): void {
    this.forbiddenInTree = "stale";
    this.load(this.initial);
    this.addSuccessor([], -1, out);
  }

  /** Makes a marking the current one. */
  load(marking: Marking): void {
    this.clear();
    for (let place = 0; place < marking.length; place++) if (marking[place] > 0) this.put(place, marking[place]);
  }

  enter(words: Int32Array, offset: number, length: number): void {
    if (length > 0 && words[offset] === TREE) return this.enterTree(words[offset + 1]);
    this.clear();
    this.words = words;
    this.byte = 0;
    for (let place = -1; this.byte < length * 4;) {
      const header = this.read(offset);
      if (header === 0) break;
      place += header >> 1;
      this.put(place, header & 1 ? this.read(offset) : 1);
    }
  }

  /** Leaves one token of those on a crowded place of the current marking. */
  thinOut(place: number): void {
    if (this.tree !== NO_TREE) return this.enterTree(this.trees!.with(this.tree, [{ place, tokens: 1 }]));
    if (this.tokens <= MAX_TOKENS) this.tokens -= this.marking[place] - 1;
    this.marking[place] = 1;
    this.crowded.delete(place);
  }

  enabled(into: Int32Array): number {
    if (this.tree !== NO_TREE) {
      if (this.forbiddenInTree !== this.forbidden) this.enabledInTree!.forbid((this.forbiddenInTree = this.forbidden));
      const { members, size } = this.enabledInTree!.all;
      into.set(members.subarray(0, size));
      return size;
    }
    const { watchers, marked, markedCount } = this;
    let count = this.collect(watchers[marked.length], into, 0);
    for (let index = 0; index < markedCount; index++) count = this.collect(watchers[marked[index]], into, count);
    return count;
  }

  get isTree(): boolean {
    return this.tree !== NO_TREE;
  }

  /** The marked places of the current marking. */
  get markedPlaces(): Int32Array {
    return this.marked.subarray(0, this.markedCount);
  }

  /** Whether the current marking enables no transition, forbidden or not. */
  get isDead(): boolean {
    if (this.tree !== NO_TREE && this.enabledInTree!.all.size > 0) return false;
    const { watchers, marked, markedCount, marking, structure } = this;
    const isOpen = (transition: number): boolean => isEnabled(structure.rules[transition], marking);
    for (let index = 0; index < markedCount; index++) if (watchers[marked[index]].some(isOpen)) return false;
    return !watchers[marked.length].some(isOpen);
  }

  /** Makes the marking after an enabled transition the current one. */
  step(transition: number): void {
    const out = (this.stepped ??= new Successors());
    out.count = 0;
    this.addSuccessor(this.structure.rules[transition].changes, transition, out);
    this.enter(out.words, 0, out.starts[1]);
  }

  /** If the state is a tree: the positions, in the given order, of the transitions that `enabled` has just named. */
  enabledSortedBy(order: Int32Array): SortedSet | undefined {
    return this.tree === NO_TREE ? undefined : this.enabledInTree!.sortedBy(order);
  }

  fire(transitions: Int32Array, count: number, out: Successors): void {
    for (let index = 0; index < count; index++) {
      this.addSuccessor(this.structure.rules[transitions[index]].changes, transitions[index], out);
    }
  }

  private clear(): void {
    const { marking, marked, markedCount } = this;
    for (let index = 0; index < markedCount; index++) {
      if (this.tree !== NO_TREE) this.enabledInTree!.change(marked[index], marking[marked[index]], 0);
      marking[marked[index]] = 0;
    }
    this.markedSet.size = this.crowded.size = this.tokens = 0;
    this.tree = NO_TREE;
  }

  /** Puts tokens on an empty place. */
  private put(place: number, tokens: number): void {
    this.marking[place] = tokens;
    this.tokens += tokens;
    this.markedSet.add(place);
    if (tokens > 1) this.crowded.add(place);
  }

  private enterTree(tree: number): void {
    this.enabledInTree ??= new EnabledTransitions(this.structure);
    if (this.tree === NO_TREE) this.clear();
    this.trees!.compare(this.tree === NO_TREE ? NO_TOKENS : this.tree, tree, this.follow);
    this.tree = tree;
    if (this.tokens < Infinity) return;
    this.tokens = this.markedPlaces.reduce((sum, place) => sum + this.marking[place], 0);
  }

  private readonly follow = (place: number, tokens: number): void => {
    const before = this.marking[place];
    this.work++;
    this.enabledInTree!.change(place, before, tokens);
    // A total that was rounded is added up again.
    this.tokens = this.tokens > MAX_TOKENS ? Infinity : this.tokens - before;
    this.marking[place] = 0;
    if (before > 0) this.markedSet.delete(place);
    if (before > 1) this.crowded.delete(place);
    if (tokens > 0) this.put(place, tokens);
  };

  private collect(transitions: readonly number[], into: Int32Array, from: number): number {
    let count = from;
    this.work += transitions.length;
    for (let index = 0; index < transitions.length; index++) {
      const transition = transitions[index];
      if (isEnabled(this.structure.rules[transition], this.marking) && !this.forbidden?.[transition]) {
        into[count++] = transition;
      }
    }
    return count;
  }

  /** Adds the current marking with `changes` applied. */
  private addSuccessor(changes: readonly Change[], label: number, out: Successors): void {
    const { marking, marked, markedCount, mostListed } = this;
    if (markedCount + changes.length <= mostListed && this.tree === NO_TREE)
      return this.addList(marked, changes, label, out);
    const amounts = changes.map((change): Amount => ({ place: change.place, tokens: this.checked(change) }));
    let markedAfter = markedCount;
    for (const { place, tokens } of amounts) markedAfter += Number(tokens > 0) - Number(marking[place] > 0);
    if (markedAfter <= mostListed) return this.addList(marked.slice(0, markedCount).sort(), changes, label, out);
    const trees = (this.trees ??= new MarkingTrees(marking.length));
    const listed = (): Amount[] => Array.from(this.markedPlaces, (place) => ({ place, tokens: marking[place] }));
    const offset = out.open(2);
    this.work += WORK_OF_A_TREE;
    out.words[offset] = TREE;
    out.words[offset + 1] = trees.with(this.tree === NO_TREE ? trees.with(NO_TOKENS, listed()) : this.tree, amounts);
    out.close(label, offset + 2);
  }

  private checked(change: Change): number {
    const tokens = tokensAfter(change, this.marking);
    if (tokens > MAX_TOKENS) throw tooManyTokens(this.structure.net, change.place);
    return tokens;
  }

  /** @param marked The marked places, in rising order. */
  private addList(marked: Int32Array, changes: readonly Change[], label: number, out: Successors): void {
    const { marking, markedCount } = this;
    const offset = out.open((markedCount + changes.length) * MOST_WORDS_A_PLACE);
    this.words = out.words;
    this.byte = offset * 4;
    this.work += markedCount;
    let last = -1;
    for (let kept = 0, changed = 0; kept < markedCount || changed < changes.length;) {
      let place: number;
      let tokens: number;
      if (changed < changes.length && (kept === markedCount || changes[changed].place <= marked[kept])) {
        place = changes[changed].place;
        tokens = this.checked(changes[changed++]);
        if (kept < markedCount && marked[kept] === place) kept++;
        if (tokens === 0) continue;
      } else {
        place = marked[kept++];
        tokens = marking[place];
      }
      this.write((place - last) * 2 + (tokens > 1 ? 1 : 0));
      if (tokens > 1) this.write(tokens);
      last = place;
    }
    out.close(label, (this.byte + 3) >> 2);
  }

  private write(value: number): void {
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.writeByte((rest % 128) | 128);
    this.writeByte(rest);
  }

  private writeByte(value: number): void {
    const shift = (this.byte & 3) << 3;
    if (shift === 0) this.words[this.byte++ >>> 2] = value;
    else this.words[this.byte++ >>> 2] |= value << shift;
  }

  private read(offset: number): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const digit = this.words[offset + (this.byte >> 2)] >>> ((this.byte++ & 3) << 3);
      value += (digit & 127) * scale;
      if ((digit & 128) === 0) return value;
    }
  }
}
