import { cached } from "../core/arrays.js";
import { essentialSteps } from "../explain/essential-path.js";
import { FALSE, NIL, TRUE, type Terms } from "../logic/term.js";
import { colouredRunOf } from "../net/coloured/coloured-run.js";
import { E } from "../process/action.js";
import { evaluateAll } from "../process/evaluate.js";
import { Behaviour } from "./behaviour.js";
import type { Refutation, Witness } from "./consistency.js";
import type { Observation, Observations } from "./observations.js";
import type { Conflict, ConflictExplanation, ConflictStep } from "./result.js";
import { eventIds, shownExecution } from "./showing.js";
import type { Subject } from "./subject.js";
import { walk } from "./walk.js";

/** The most runs to show beside a conflict's first. */
const MOST_OTHERS = 3;

type Values = Omit<ConflictStep, "transition" | "role" | "after" | "event">;

/** Turns refutations into conflicts with essential paths. */
export class Explainer {
  private readonly explained = new Map<Witness, ConflictExplanation>();

  constructor(
    private readonly subject: Subject,
    private readonly terms: Terms,
    private readonly observations: Observations,
  ) {}

  conflict({ suspects, witnesses }: Refutation): Conflict {
    const [explanation, ...otherwise] = witnesses
      .slice(0, MOST_OTHERS + 1)
      .map((witness) => cached(this.explained, witness, () => this.explain(witness)));
    const events = eventIds([...suspects].map((index) => this.observations.all[index]));
    return { events, explanation, ...(otherwise.length > 0 && { otherwise }) };
  }

  contradiction(pair: readonly Observation[]): Conflict {
    const { steps: all } = this.subject;
    const steps = pair.map((observation, event): ConflictStep => {
      const { operation, call, outputs, raised, suspect } = observation;
      const { origin } = observation.executions[0]?.step ?? all[operation.transitions[0]];
      return {
        transition: origin.id,
        name: origin.name,
        role: suspect ? "cause" : "milestone",
        after: [],
        event,
        line: origin.line,
        ...shownExecution({ operation, inputs: this.terms.argsOf(call), outputs, failed: raised }, this.terms),
        ...basisOf(observation),
      };
    });
    return { events: eventIds(pair.filter(({ suspect }) => suspect)), explanation: { kind: "two-answers", steps } };
  }

  private explain({ failure, removed, answers }: Witness): ConflictExplanation {
    const { subject, terms } = this;
    const { system } = subject;
    const { kind, path, relevant } = failure;
    const choose = (atom: number, preferred: boolean): boolean => answers.get(atom) ?? preferred;
    const behaviour = (system.semantics = new Behaviour(subject, terms, this.observations, removed, choose));
    const run = colouredRunOf(system, path);
    if (kind === "failure" && run.values[E] !== NIL) throw new Error("The witness of a conflict does not fail.");

    const casting = { cause: [] as number[], milestone: [] as number[], symptom: [path.length - 1] };
    const shown = new Map<number, Values>();
    walk(system, path, (index, transition, values, written) => {
      const step = subject.steps[transition];
      const { operation, condition } = step;
      if (!relevant[index] || step.kind === "route") return;
      const inputs = evaluateAll(step.args, values, terms);
      const { observation, chosen } = behaviour.groundOf(transition, system.bindingOf(path[index]), values);
      (observation?.suspect ? casting.cause : casting.milestone).push(index);
      if (operation === undefined) {
        return void shown.set(index, { out: inputs.map((value) => terms.show(value)), basis: "computed" });
      }
      const failed = written[written.length - 1] === NIL;
      const answer = step.outcome !== failed ? TRUE : FALSE;
      const outputs = failed && step.kind !== "guard" ? [] : condition ? [answer] : written.slice(0, -1);
      const basis = chosen !== undefined ? "supposed" : condition ? "computed" : "symbolic";
      shown.set(index, {
        ...shownExecution({ operation, inputs, outputs, failed }, terms),
        ...(observation ? basisOf(observation) : { basis }),
      });
    });
    return { kind, steps: essentialSteps(run, casting).map((step) => ({ ...step, ...shown.get(step.event) })) };
  }
}

function basisOf(observation: Observation): Pick<ConflictStep, "basis" | "events"> {
  const events = eventIds([observation]);
  if (observation.stated !== undefined) return { basis: "stated" };
  return events.length === 0 ? { basis: "inferred" } : { basis: "observed", events };
}
