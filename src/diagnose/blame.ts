import { cached } from "../core/arrays.js";
import { rounded } from "./ranking.js";
import type { CaseDiagnosis } from "./result.js";

export interface ServiceBlame {
  readonly service: string;
  /** The expected number of failed cases in which it was at fault. */
  readonly blame: number;
  /** The cases in which some diagnosis contains it. */
  readonly suspected: number;
  /** The cases in which every diagnosis does. */
  readonly certain: number;
  /** The cases in which only dependency tracing blames it. */
  readonly cleared: number;
}

export interface LogSummary {
  readonly cases: number;
  readonly passed: number;
  readonly failed: number;
  /** The failed cases that no fault of a service explains. */
  readonly unexplained: number;
  readonly deviating: number;
  readonly undecided: number;
  readonly unreadable: number;
  /** Most to blame first. */
  readonly services: readonly ServiceBlame[];
}

type Mutable<T> = { -readonly [key in keyof T]: T[key] };

/** Adds up the results of a log's cases, in memory that does not grow with their number. */
export class BlameTally {
  private readonly counts = {
    cases: 0,
    passed: 0,
    failed: 0,
    unexplained: 0,
    deviating: 0,
    undecided: 0,
    unreadable: 0,
  };
  private readonly services = new Map<string, Mutable<ServiceBlame>>();

  add(result: CaseDiagnosis | { readonly error: object }): void {
    const { counts } = this;
    counts.cases++;
    if ("error" in result) counts.unreadable++;
    else if (result.verdict === "holds") counts.passed++;
    else if (result.verdict === "unknown") counts.undecided++;
    else if (result.deviation !== undefined) counts.deviating++;
    else this.addFailed(result);
  }

  summary(): LogSummary {
    const services = [...this.services.values()].map((row) => ({ ...row, blame: rounded(row.blame) }));
    services.sort((a, b) => b.blame - a.blame || b.suspected - a.suspected || (a.service < b.service ? -1 : 1));
    return { ...this.counts, services };
  }

  private addFailed({ diagnoses, complete, probabilities = [], suspects = [], cleared = [] }: CaseDiagnosis): void {
    this.counts.failed++;
    if (diagnoses.length === 0 && complete) this.counts.unexplained++;
    const serviceOf = new Map(suspects.flatMap(({ events, activity }) => events.map((id) => [id, activity])));
    const holding = new Map<string, number>();
    diagnoses.forEach((events, index) => {
      for (const service of new Set(events.map((id) => serviceOf.get(id)!))) {
        this.row(service).blame += probabilities[index];
        holding.set(service, (holding.get(service) ?? 0) + 1);
      }
    });
    for (const [service, count] of holding) {
      this.row(service).suspected++;
      if (complete && count === diagnoses.length) this.row(service).certain++;
    }
    for (const service of new Set(cleared.map(({ activity }) => activity))) {
      if (!holding.has(service)) this.row(service).cleared++;
    }
  }

  private row(service: string): Mutable<ServiceBlame> {
    return cached(this.services, service, () => ({ service, blame: 0, suspected: 0, certain: 0, cleared: 0 }));
  }
}
