import { indicesWhere, unique } from "../../core/arrays.js";
import { didYouMean, errorIn } from "../../core/errors.js";
import { mapOperands, operandsOf, showExpression, type Expression } from "../../process/expression.js";
import type { Composition } from "../composition.js";

/** What a property can say of one state. */
export type Atom =
  /** One of these steps has just happened. */
  | { readonly kind: "event"; readonly transitions: readonly number[] }
  | { readonly kind: "done"; readonly party: number }
  /** `helps` is the value that favours the run being sought. */
  | { readonly kind: "data"; readonly condition: Expression; readonly helps: boolean }
  /** The question's monitor accepts the run so far; or does or does not, however it goes on. */
  | { readonly kind: "monitor"; readonly asks: "accepts" | "won" | "lost" };

const OF_RUNS = new Set(["G", "F", "X", "U", "R", "^", "throughout", "sometime"]);

/** The names that the properties of a composition may use. */
export class Vocabulary {
  private readonly marks: Set<string | undefined>;

  constructor(readonly composition: Composition) {
    this.marks = new Set(composition.duties.map(({ marks }) => marks));
  }

  /** Whether it speaks of values alone. */
  isData(expression: Expression): boolean {
    if (["instant", "interval", "duration"].includes(expression.kind)) return false;
    if ("operator" in expression && OF_RUNS.has(expression.operator)) return false;
    if (this.isStep(expression)) return false;
    return expression.kind === "field" || operandsOf(expression).every((operand) => this.isData(operand));
  }

  /** The atom for `sent(m)`, `received(m)`, `done(P)` or a mark. */
  stepAtom(expression: Expression): Atom | undefined {
    if (!this.isStep(expression)) return undefined;
    const { duties, messages, parties } = this.composition;
    if (expression.kind !== "call") {
      const owner = expression.kind === "field" ? this.party(expression.operand) : undefined;
      const { name } = expression as { name: string };
      const transitions = indicesWhere(duties, ({ marks, party }) => marks === name && party === (owner ?? party));
      if (transitions.length === 0) throw errorIn(expression, `"${parties[owner!].name}" has no mark "${name}".`);
      return { kind: "event", transitions };
    }
    const { name: verb, args } = expression;
    if (verb === "done") {
      if (args.length !== 1) throw errorIn(expression, '"done" takes the name of one process.');
      return { kind: "done", party: this.party(args[0]) };
    }
    if (args[0]?.kind !== "variable" || args.length > 2)
      throw errorIn(expression, `"${verb}" takes the name of a message, and may add that of the process that does so.`);
    const [{ name }, owner] = [args[0], args[1] && this.party(args[1])];
    const names = unique(messages.map((message) => message.name));
    if (!names.includes(name)) throw errorIn(args[0], `There is no message "${name}".${didYouMean(name, names)}`);
    const transitions = indicesWhere(duties, ({ sends, receives, party }) => {
      const message = verb === "sent" ? sends : receives;
      return message !== undefined && messages[message].name === name && party === (owner ?? party);
    });
    return { kind: "event", transitions };
  }

  /** The condition with each variable under its name in the net. */
  qualified(expression: Expression, bound: readonly string[] = []): Expression {
    const { parties, language, program } = this.composition;
    const { line, column } = expression;
    if (expression.kind === "call" && program.services.every(({ name }) => name !== expression.name)) {
      const isCalled = this.composition.net.inscriptions.some(
        ({ action }) => (action as { service?: string }).service === expression.name,
      );
      const hint = didYouMean(expression.name, [
        "sent",
        "received",
        "done",
        ...program.services.map(({ name }) => name),
      ]);
      if (!isCalled) throw errorIn(expression, `There is no service "${expression.name}".${hint}`);
    }
    const operand = expression.kind === "field" ? expression.operand : undefined;
    const owner = parties.find(({ name }) => operand?.kind === "variable" && operand.name === name);
    if (expression.kind !== "variable" && owner === undefined) {
      const inner = "body" in expression ? [...bound, expression.variable.name] : bound;
      return mapOperands(expression, (each) => this.qualified(each, inner));
    }
    const { name } = expression as { name: string };
    if (owner === undefined && bound.includes(name)) return expression;
    const candidates = language === "proc" ? (owner ? [owner] : parties) : [];
    const owners = candidates.filter(({ variables }) => variables.has(name));
    if (owners.length === 1) return { kind: "variable", name: `${owners[0].name}.${name}`, line, column };
    if (owners.length > 1)
      throw errorIn(expression, `Several processes have a "${name}". Say whose: ${owners[0].name}.${name}.`);
    const isMessage = this.composition.messages.some((message) => message.name === name);
    const known = [...this.marks, ...candidates.flatMap(({ variables }) => [...variables.keys()])];
    const hint = isMessage
      ? ` For the message, write sent(${name}).`
      : didYouMean(
          name,
          known.filter((each) => each !== undefined),
        );
    const what = language === "proc" ? "mark or variable" : "activity";
    throw errorIn(expression, `There is no ${what} "${showExpression(expression).replaceAll("`", "")}".${hint}`);
  }

  private isStep(expression: Expression): boolean {
    if (expression.kind === "call") return ["sent", "received", "done"].includes(expression.name);
    if (expression.kind === "variable") return this.marks.has(expression.name);
    if (expression.kind !== "field" || expression.operand.kind !== "variable") return false;
    const { name } = expression.operand;
    const owner = this.composition.parties.find((party) => party.name === name);
    return owner !== undefined && this.marks.has(expression.name) && !owner.variables.has(expression.name);
  }

  private party(expression: Expression): number {
    const names = this.composition.parties.map(({ name }) => name);
    const name = expression.kind === "variable" ? expression.name : showExpression(expression);
    if (names.includes(name)) return names.indexOf(name);
    throw errorIn(expression, `There is no process "${name}".${didYouMean(name, names)}`);
  }
}
