import type { Budget } from "../../core/budget.js";
import { didYouMean } from "../../core/errors.js";
import type { Origin } from "../../core/origin.js";
import { MAX_TOKENS, type Arc, type NetNode, type Transition } from "../../net/net.js";
import { parseCount } from "../count.js";
import { IdTable } from "../id-table.js";
import type { Model } from "../model.js";
import { repeatedId } from "../node-error.js";
import { Scanner, WORD } from "./scanner.js";

const NAMES_PER_CHECK = 1024;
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
  private readonly placeIds = new IdTable();
  private readonly transitionIds = new IdTable();
  private names = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly budget: Budget,
  ) {}

  async parse(): Promise<Model> {
    const { scanner, places, transitions, arcs, budget } = this;
    this.expect("PLACE");
    while (!this.keyword("MARKING")) this.placeList();
    this.weightedPlaces("marking", undefined, (place, tokens) => (places[place].tokens += tokens));
    while (this.keyword("TRANSITION")) {
      this.transition();
      if (transitions.length % NAMES_PER_CHECK === 0 && budget.check()) await budget.breathe();
    }
    const hasTask = this.keyword("FORMULA") || this.keyword("ANALYSE");
    if (!hasTask && !scanner.atEnd) throw this.unexpected("TRANSITION");
    const notes = hasTask ? ["The task at the end of the file is ignored; --formula checks a formula."] : [];
    return { net: { places, transitions, arcs, finalMarkings: [] }, notes };
  }

  private keyword(keyword: string): boolean {
    const word = this.scanner.peek(WORD);
    if (word.length !== keyword.length || (word !== keyword && word.toUpperCase() !== keyword)) return false;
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
    if (!this.scanner.skip(";")) throw this.scanner.expected('"," or ";"', element);
  }

  private name(what: string, element?: string): string {
    const word = this.scanner.peek(WORD);
    if (word === "" || NET_KEYWORDS.test(word)) throw this.scanner.expected(what, element);
    if (++this.names % NAMES_PER_CHECK === 0) this.budget.check();
    this.scanner.advance(word.length);
    return word;
  }

  private declare(kind: "place" | "transition", nodes: readonly NetNode[], table: IdTable): NetNode {
    const { line, column } = this.scanner.locate();
    const number = table.add(this.name(kind === "place" ? "the name of a place" : "the name of a transition"));
    const id = table.ids[number];
    const origin = { id, line, column };
    if (number < nodes.length) throw repeatedId(origin, kind, nodes[number].origin);
    return { id, origin };
  }

  private placeList(): void {
    const { scanner, places } = this;
    // `SAFE n:` only promises LoLA a bound, and blocks no transition.
    if (scanner.peek(WORD) === "SAFE") {
      scanner.take(WORD);
      scanner.take(/\d+/y);
      if (!scanner.skip(":")) throw scanner.expected('":"');
    }
    if (scanner.skip(";")) return;
    do {
      const { offset } = scanner;
      const { id, origin } = this.declare("place", places, this.placeIds);
      if (!scanner.peek(/[,;]/y) && OPEN_NET.test(id)) {
        throw scanner.error("This is an open net (oWFN), which whynet does not support.", offset, id);
      }
      places.push({ id, origin, tokens: 0 });
    } while (scanner.skip(",") && !scanner.isAt(";"));
    this.endList(places.at(-1)!.id);
  }

  /** Reads `p: 2, q;`. `add` returns the total so far, which must remain a count too. */
  private weightedPlaces(what: string, owner: string | undefined, add: (place: number, count: number) => number): void {
    const { scanner } = this;
    do {
      if (scanner.isAt(";")) break;
      const { offset } = scanner;
      const id = this.name("the name of a place", owner);
      const place = this.placeIds.find(id);
      if (place < 0) {
        throw scanner.error(`There is no place "${id}".${didYouMean(id, this.placeIds.ids)}`, offset, owner ?? id);
      }
      const written = scanner.skip(":") ? parseCount(scanner.take(WORD)) : 1;
      const total = typeof written === "string" ? written : add(place, written);
      if (typeof total === "string" || total > MAX_TOKENS) {
        const fault = typeof total === "string" ? total : parseCount(String(total));
        throw scanner.error(`The ${what} of "${id}" ${fault}`, offset, owner ?? id);
      }
    } while (scanner.skip(","));
    this.endList(owner);
  }

  private transition(): void {
    const node = this.declare("transition", this.transitions, this.transitionIds);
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
