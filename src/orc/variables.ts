import { united } from "./causes.js";
import { Environment, type Node, type Operand } from "./core.js";
import type { Answer } from "./site.js";
import { Future, Thread, Unsettled, type Held } from "./threads.js";
import { Closure } from "./values.js";

/** The answer of a settled future. Its causes become the thread's. */
export function use(thread: Thread, future: Future): Answer {
  thread.causes = united(thread.causes, future.causes);
  if (future.owner === thread.group.pruning) {
    future.owner.loose--;
    future.owner = undefined;
  }
  return future.answer!;
}

/** An operand is a constant, or the number of links to its variable. */
export function lookUp(environment: Environment | undefined, operand: Operand): Held {
  if (typeof operand !== "number") return operand.value;
  let link = environment!;
  for (let count = operand; count > 0; count--) link = link.outer!;
  return link.held as Held;
}

/** Binds a group of functions that may call each other. They are unsettled while a variable that they use is. */
export function define(thread: Thread, { definitions, free, body }: Extract<Node, { kind: "define" }>): void {
  const needs = new Set<Future>();
  for (const operand of free) {
    const held = lookUp(thread.environment, operand);
    if (held instanceof Future) needs.add(held);
    else if (held instanceof Unsettled) for (const future of held.needs) needs.add(future);
  }
  const closures = definitions.map((definition) => new Closure(definition));
  const futures = [...needs];
  for (const closure of closures)
    thread.environment = new Environment(
      needs.size > 0 ? new Unsettled(closure, futures) : closure,
      thread.environment,
    );
  for (const closure of closures) closure.environment = thread.environment;
  thread.node = body;
}
