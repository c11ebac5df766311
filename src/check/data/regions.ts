import { cached } from "../../core/arrays.js";
import type { Guard, GuardVariable } from "../../formats/guards/read.js";
import { tidied, type Formulas } from "../../solver/smt-formulas.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm, Unknown } from "../../solver/smt-term.js";

/** A set of valuations, as a formula over the variables. Regions with one text are one object. */
export type Region = SmtTerm;

/** Moves regions along guards, exactly. It remembers its answers, since many markings ask the same. */
export class Regions {
  readonly initial: Region;

  private readonly byText = new Map<string, Region>([smt.TRUE, smt.FALSE].map((region) => [region.text, region]));
  private readonly images = new Map<Guard, Map<Region, Region>>();
  private readonly origins = new Map<Guard, Map<Region, Region>>();
  private readonly overlaps = new Map<Region, Map<Region, boolean>>();
  private readonly mentions = new Map<Region, readonly number[]>();
  private readonly shadows = new Map<Region, Map<string, Region>>();
  private readonly bySymbol: ReadonlyMap<string, number>;

  constructor(
    readonly variables: readonly GuardVariable[],
    readonly formulas: Formulas,
  ) {
    this.bySymbol = new Map(variables.map(({ now }, variable) => [now.symbol, variable]));
    this.initial = this.of(
      smt.and(variables.map(({ now, initial }) => smt.equal(now, smt.literal(initial, now.sort)))),
    );
  }

  of(formula: SmtTerm): Region {
    const known = this.byText.get(formula.text);
    if (known) return known;
    const tidy = tidied(formula);
    const region = cached(this.byText, tidy.text, () => tidy);
    this.byText.set(formula.text, region);
    return region;
  }

  /** The valuations that the step can make of those in the region; `FALSE` if there are none. */
  async after(guard: Guard, region: Region): Promise<Region> {
    if (guard.formula === smt.TRUE && guard.writes.length === 0) return region;
    const known = cached(this.images, guard, () => new Map<Region, Region>());
    if (!known.has(region)) {
      const step = smt.and([region, guard.formula]);
      const isPossible = await this.formulas.canHold(step);
      const image = isPossible ? await this.formulas.without(this.written(guard, "now"), step) : smt.FALSE;
      known.set(region, this.of(this.renamed(image, guard, "next", "now")));
    }
    return known.get(region)!;
  }

  /** The valuations from which the step can lead into the region, or by default can happen at all. */
  async before(guard: Guard, region: Region = smt.TRUE): Promise<Region> {
    const known = cached(this.origins, guard, () => new Map<Region, Region>());
    if (!known.has(region)) {
      const step = smt.and([guard.formula, this.renamed(region, guard, "now", "next")]);
      known.set(region, this.of(await this.formulas.without(this.written(guard, "next"), step)));
    }
    return known.get(region)!;
  }

  /** What the region says of these variables alone. */
  async onto(kept: ReadonlySet<number>, region: Region): Promise<Region> {
    const named = cached(this.mentions, region, () =>
      [...smt.unknownsOf(region).keys()].flatMap((symbol) => this.bySymbol.get(symbol) ?? []).sort((a, b) => a - b),
    );
    const hidden = named.filter((variable) => !kept.has(variable));
    if (hidden.length === 0) return region;
    const known = cached(this.shadows, region, () => new Map<string, Region>());
    const key = String(hidden);
    const constants = hidden.map((variable) => this.variables[variable].now);
    if (!known.has(key)) known.set(key, this.of(await this.formulas.without(constants, region)));
    return known.get(key)!;
  }

  /** Whether `inner`, which is not empty, has a valuation outside `outer`. */
  async exceeds(inner: Region, outer: Region): Promise<boolean> {
    if (outer === smt.FALSE) return true;
    if (outer === smt.TRUE || inner === outer) return false;
    const known = cached(this.overlaps, inner, () => new Map<Region, boolean>());
    if (!known.has(outer)) known.set(outer, await this.formulas.canHold(smt.and([inner, smt.not(outer)])));
    return known.get(outer)!;
  }

  union(regions: readonly Region[]): Region {
    const formula = smt.or(regions);
    return smt.isOperation(formula, "or") ? this.of(smt.or(formula.args.map((part) => this.of(part)))) : formula;
  }

  private written({ writes }: Guard, moment: "now" | "next"): Unknown[] {
    return writes.map((variable) => this.variables[variable][moment]);
  }

  private renamed(formula: SmtTerm, guard: Guard, from: "now" | "next", to: "now" | "next"): SmtTerm {
    const names = this.written(guard, to);
    const renaming = new Map(this.written(guard, from).map(({ symbol }, index) => [symbol, names[index]]));
    return smt.substitute(formula, ({ symbol }) => renaming.get(symbol));
  }
}
