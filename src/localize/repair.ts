import { sumOf, unique } from "../core/arrays.js";
import { type Statement, type TypedProcess } from "../process/types/typed.js";
import type { SmtModel } from "../solver/smt-model.js";

import { Dependence } from "./dependence.js";
import { edited, Editor, type Edit } from "./edits.js";
import { Idleness } from "./idle.js";
import { Replay } from "./replay.js";
import { staticSlice } from "./slices.js";
import { Unrolling, type Bound } from "./unrolling.js";
import { BOUNDS, unlessLimited, type Verifier } from "./verify.js";

/** Edits with which the process verifies. */
export interface Fix {
  readonly edits: readonly Edit[];
  readonly cost: number;
  /** It leaves a statement with nothing to do. Most contracts can be met that way. */
  readonly isIdle: boolean;
}

/** Once a repair is found, only edits that cost at most this much more are tried. */
const SLACK = 0.6;
/** What a repair that is idle costs more. */
const IDLE = 100;

const MOST_FIXES = 4;
const MOST_FAULTS = 4;
/** Per search: the versions that are replayed, and those of them that go to the solver. */
const MOST_TRIED = 1_500;
const MOST_SOLVED = 150;
/** A try costs as much as the process is long, so a longer process than this gets fewer. */
const USUAL_STATEMENTS = 200;
/** In a process longer than this, a repair ends the search soon, and forgotten services are tried early. */
const LONG = 40;

const TRIED_AFTER_REPAIR = 40;
const EDITS_PAIRED = 60;
const EDITS_COUPLED = 16;
const MODELS_KEPT = 6;

/** Searches for verified repairs. Most edits are ruled out without the solver, by replaying earlier counterexamples. */
export class Repairer {
  /** Likeliest first. It is filled as they are found, so that an ended budget loses none. */
  readonly fixes: Fix[] = [];
  private readonly process: TypedProcess;
  private readonly editor: Editor;
  private readonly idleness: Idleness;
  /** The latest to have ruled out an edit come first. */
  private models: { readonly model: SmtModel; readonly bound: Bound }[];

  constructor(
    private readonly failing: Replay,
    private readonly dependence: Dependence,
    private readonly verifier: Verifier,
  ) {
    this.process = dependence.process;
    this.idleness = new Idleness(this.process, verifier);
    this.editor = new Editor(dependence);
    this.models = [{ model: failing.model, bound: failing.unrolling.bound }];
  }

  /** One edit at a suspect; else one elsewhere; else several. */
  async search(suspects: readonly Statement[]): Promise<void> {
    await this.singles(suspects);
    const tried = new Set(suspects);
    if (!this.isMended) await this.singles(this.dependence.statements.filter((each) => !tried.has(each)));
    if (!this.isMended) await this.several();
    if (this.fixes[0]?.edits.length > 2) await this.couples();
  }

  private get isMended(): boolean {
    return this.fixes[0]?.isIdle === false;
  }

  private editsAt(statements: readonly Statement[]): Edit[] {
    const edits = statements.flatMap((statement) => (this.verifier.budget.check(), this.editor.editsOf(statement)));
    return edits.sort((a, b) => a.cost - b.cost);
  }

  private share(most: number): number {
    return Math.ceil(most * Math.min(1, USUAL_STATEMENTS / this.dependence.statements.length));
  }

  private async singles(statements: readonly Statement[]): Promise<void> {
    const { fixes } = this;
    const isLong = this.dependence.statements.length > LONG;
    const order = unique([...(isLong ? this.editor.forgottenCalls() : []), ...this.editsAt(statements)]);
    let [tries, solved] = [this.share(MOST_TRIED), 0];
    for (const edit of order) {
      if (tries-- === 0 || solved === this.share(MOST_SOLVED)) break;
      if (fixes.filter(({ isIdle }) => !isIdle).length === MOST_FIXES) break;
      if (edit.cost > (fixes[0]?.cost ?? Infinity) + SLACK) continue;
      if (fixes.some(({ edits: [other], cost }) => other.at === edit.at && cost <= edit.cost)) continue;
      if (await this.isRuledOut([edit])) continue;
      solved++;
      await this.offer([edit]);
      if (isLong && this.isMended) tries = Math.min(tries, this.share(TRIED_AFTER_REPAIR));
    }
  }

  /** Mends one failing goal after another, each with one edit or two, and lets no other goal begin to fail. */
  private async several(): Promise<void> {
    const chosen: Edit[] = [];
    let run = this.failing;
    while (chosen.length < MOST_FAULTS) {
      const { goal } = run.failures()[0];
      const waived = await this.failingGoals(run);
      waived.delete(goal.key);
      const ids = new Set([...staticSlice(new Dependence(run.unrolling.process), goal).keys()].map(({ id }) => id));
      const edits = this.editsAt(
        this.dependence.statements.filter((each) => ids.has(each.id) && !chosen.some(({ at }) => at === each)),
      );
      const pairs = pairsOf(edits.slice(0, EDITS_PAIRED));
      const alone = waived.size > 0 || chosen.length > 0 ? edits.map((edit) => [edit]) : [];
      const step = (await this.firstToMend(chosen, alone, waived)) ?? (await this.firstToMend(chosen, pairs, waived));
      if (step === undefined) return;
      chosen.push(...step);
      const next = await this.offer(chosen.toSorted((a, b) => a.at.id - b.at.id));
      if (next === undefined) return;
      run = next;
    }
  }

  /** Goal by goal, a detour can take three edits where two would do. */
  private async couples(): Promise<void> {
    const edits = this.editsAt(this.dependence.statements).slice(0, EDITS_COUPLED);
    const pair = await this.firstToMend([], pairsOf(edits), new Set());
    if (pair) await this.offer(pair.toSorted((a, b) => a.at.id - b.at.id));
  }

  private async firstToMend(
    chosen: readonly Edit[],
    steps: readonly Edit[][],
    waived: ReadonlySet<string>,
  ): Promise<Edit[] | undefined> {
    let solved = 0;
    for (const step of steps.slice(0, this.share(MOST_TRIED))) {
      if (solved === this.share(MOST_SOLVED)) break;
      if (await this.isRuledOut([...chosen, ...step], waived)) continue;
      solved++;
      const process = edited(this.process, [...chosen, ...step]);
      let found;
      for (const bound of BOUNDS.slice(0, 2))
        if ((found = await this.verifier.search(process, bound, waived)) !== "none") break;
      if (found instanceof Replay) this.remember(found);
      else if (found !== "unknown" && !(await this.idleness.grows(process))) return step;
    }
    return undefined;
  }

  private async failingGoals(first: Replay): Promise<Set<string>> {
    const { process, bound } = first.unrolling;
    const keys = new Set<string>();
    for (const within of new Set([bound, BOUNDS[1]])) {
      for (
        let run: Replay | string = first;
        run instanceof Replay;
        run = await this.verifier.search(process, within, keys)
      )
        for (const { goal } of run.failures()) keys.add(goal.key);
    }
    return keys;
  }

  /** Keeps the edits if the process verifies with them, or else gives the run that still fails, if one is found. */
  private async offer(edits: readonly Edit[]): Promise<Replay | undefined> {
    const process = edited(this.process, edits);
    const outcome = await this.verifier.verify(process, true);
    if (outcome.verdict === "violated") return this.remember(outcome.run);
    if (outcome.verdict === "unknown" || !(await this.verifier.canEnd(process))) return undefined;
    const isIdle = await this.idleness.grows(process);
    this.fixes.push({ edits, isIdle, cost: costOf(edits) + (isIdle ? IDLE : 0) });
    this.fixes.sort((a, b) => a.cost - b.cost);
    return undefined;
  }

  private remember(run: Replay): Replay {
    this.models = [{ model: run.model, bound: run.unrolling.bound }, ...this.models.slice(0, MODELS_KEPT - 1)];
    return run;
  }

  private async isRuledOut(edits: readonly Edit[], waived?: ReadonlySet<string>): Promise<boolean> {
    const { budget } = this.verifier;
    if (budget.check()) await budget.breathe();
    const process = edited(this.process, edits);
    const unrollings = new Map<Bound, Unrolling>();
    const witness = await unlessLimited(() =>
      this.models.find(({ model, bound }) => {
        if (!unrollings.has(bound)) unrollings.set(bound, new Unrolling(process, bound, budget).run());
        return new Replay(unrollings.get(bound)!, model).failures(waived).length > 0;
      }),
    );
    if (witness) this.models = [witness, ...this.models.filter((other) => other !== witness)];
    return witness !== undefined;
  }
}

/** Those at two statements, likeliest first. */
function pairsOf(edits: readonly Edit[]): Edit[][] {
  return edits
    .flatMap((one, index) => edits.slice(0, index).flatMap((other) => (one.at === other.at ? [] : [[other, one]])))
    .sort((a, b) => costOf(a) - costOf(b));
}

function costOf(edits: readonly Edit[]): number {
  return sumOf(edits, ({ cost }) => cost);
}
