import type { Budget } from "../../core/budget.js";
import { didYouMean } from "../../core/errors.js";
import type { Origin } from "../../core/origin.js";
import type { Arc, Transition } from "../../net/net.js";
import { BYTES_PER_NET_PART, parseCount } from "../count.js";
import type { Model } from "../model.js";
import { Scanner, WORD } from "./scanner.js";

const COMMA = /,/y;
const COLON = /:/y;
const SEMICOLON = /;/y;
export const NET_KEYWORDS = /^(CONSUME|FAIR|MARKING|PLACE|PRODUCE|SAFE|STRONG|TRANSITION|WEAK)$/;
const HIGH_LEVEL = /^(SORT|FUNCTION|VAR|GUARD)$/;
const OPEN_NET = /^(INTERNAL|INPUT|OUTPUT|INTERFACE|PORTS?|SYNCHRONOUS)$/;

/** Reads a place/transition net in the syntax of LoLA 1 or 2. */
export function readLola(text: string, budget: Budget): Promise<Model> {
  return new NetParser(new Scanner(text), budget).parse();
}

class NetParser {
  private readonly places: { id: string; origin: Origin; tokens: number }[] = [];
  private readonly transitions: Transition[] = [];
  private readonly arcs: Arc[] = [];
  private readonly placeIndex = new Map<string, number>();
  private readonly transitionIndex = new Map<string, number>();
  private readonly notes = new Set<string>();

  constructor(
    private readonly scanner: Scanner,
    private readonly budget: Budget,
  ) {}

  async parse(): Promise<Model> {
    const { scanner, places, transitions, arcs, budget } = this;
    this.expect("PLACE");
    while (!this.keyword("MARKING")) this.placeList();
    this.weightedPlaces("marking", undefined, (place, tokens) => (places[place].tokens += tokens));
    while (!scanner.atEnd) {
      if (this.keyword("FORMULA") || this.keyword("ANALYSE")) {
        this.notes.add("The task at the end of the file is ignored; --formula checks a formula.");
        break;
      }
      this.transition();
      if (budget.check()) await budget.breathe();
    }
    return { net: { places, transitions, arcs, finalMarkings: [] }, notes: [...this.notes] };
  }

  private keyword(keyword: string): boolean {
    const word = this.scanner.peek(WORD);
    if (word.toUpperCase() !== keyword) return false;
    this.scanner.advance(word.length);
    return true;
  }

  private expect(keyword: string, element?: string): void {
    if (!this.keyword(keyword)) throw this.unexpected(keyword, element);
  }

  private unexpected(what: string, element?: string): Error {
    const { scanner } = this;
    if (!HIGH_LEVEL.test(scanner.peek(WORD))) return scanner.expected(what, element);
    return scanner.error("This is a high-level LoLA net, which whynet does not support.", scanner.offset, element);
  }

  private endList(element?: string): void {
    if (!this.scanner.take(SEMICOLON)) throw this.scanner.expected('"," or ";"', element);
  }

  private name(what: string, element?: string): string {
    const word = this.scanner.peek(WORD);
    if (word === "" || NET_KEYWORDS.test(word)) throw this.scanner.expected(what, element);
    const parts = this.places.length + this.transitions.length + this.arcs.length;
    if (parts % 1024 === 1023) {
      this.budget.check();
      this.budget.afford(parts * BYTES_PER_NET_PART);
    }
    this.scanner.advance(word.length);
    return word;
  }

  private declare(kind: string, nodes: readonly Transition[], index: Map<string, number>): Transition {
    const { offset } = this.scanner;
    const id = this.name(`the name of a ${kind}`);
    if (index.has(id)) {
      const { line } = nodes[index.get(id)!].origin;
      throw this.scanner.error(`The id "${id}" is repeated: the ${kind} in line ${line} has it too.`, offset, id);
    }
    index.set(id, nodes.length);
    return { id, origin: { id, ...this.scanner.locate(offset) } };
  }

  private placeList(): void {
    const { scanner, places } = this;
    // `SAFE n:` only promises LoLA a bound, and blocks no transition.
    if (scanner.peek(WORD) === "SAFE") {
      scanner.take(WORD);
      scanner.take(/\d+/y);
      if (!scanner.take(COLON)) throw scanner.expected('":"');
    }
    if (scanner.take(SEMICOLON)) return;
    do {
      const { offset } = scanner;
      const { id, origin } = this.declare("place", places, this.placeIndex);
      if (OPEN_NET.test(id) && !scanner.peek(/[,;]/y)) {
        throw scanner.error("This is an open net (oWFN), which whynet does not support.", offset, id);
      }
      places.push({ id, origin, tokens: 0 });
    } while (scanner.take(COMMA) && !scanner.peek(SEMICOLON));
    this.endList(places.at(-1)!.id);
  }

  /** Reads `p: 2, q;`. `add` returns the total so far, which must remain a count too. */
  private weightedPlaces(what: string, owner: string | undefined, add: (place: number, count: number) => number): void {
    const { scanner } = this;
    do {
      if (scanner.peek(SEMICOLON)) break;
      const { offset } = scanner;
      const id = this.name("the name of a place", owner);
      const place = this.placeIndex.get(id);
      if (place === undefined) {
        throw scanner.error(`There is no place "${id}".${didYouMean(id, this.placeIndex.keys())}`, offset, owner ?? id);
      }
      const written = scanner.take(COLON) ? parseCount(scanner.take(WORD)) : 1;
      const total = typeof written === "string" ? written : parseCount(String(add(place, written)));
      if (typeof total === "string") throw scanner.error(`The ${what} of "${id}" ${total}`, offset, owner ?? id);
    } while (scanner.take(COMMA));
    this.endList(owner);
  }

  private transition(): void {
    this.expect("TRANSITION");
    const node = this.declare("transition", this.transitions, this.transitionIndex);
    const fairness = this.keyword("WEAK") ? "weak" : this.keyword("STRONG") ? "strong" : undefined;
    if (fairness !== undefined) this.expect("FAIR", node.id);
    const transition = this.transitions.push(fairness === undefined ? node : { ...node, fairness }) - 1;
    for (const kind of ["input", "output"] as const) {
      this.expect(kind === "input" ? "CONSUME" : "PRODUCE", node.id);
      this.weightedPlaces("weight on the arc", node.id, (place, weight) => {
        if (weight > 0) this.arcs.push({ kind, place, transition, weight });
        return weight;
      });
    }
  }
}
