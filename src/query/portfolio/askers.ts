import type { Answer, Method } from "./attempt.js";

/** Someone who waits for a result. */
export interface Asker<Result = Answer> {
  isOpen(): boolean;
  onAnswer(result: Result): void;
}

/** Hands on the first answer only, and is closed from then on. */
export function once<Result>(asker: Asker<Result>): Asker<Result> {
  let isAnswered = false;
  const isOpen = (): boolean => !isAnswered && asker.isOpen();
  return {
    isOpen,
    onAnswer(result) {
      if (!isOpen()) return;
      isAnswered = true;
      asker.onAnswer(result);
    },
  };
}

export function negating(asker: Asker): Asker {
  return { isOpen: () => asker.isOpen(), onAnswer: (answer) => asker.onAnswer({ ...answer, value: !answer.value }) };
}

/** Answers for the conjunction or the disjunction of the parts, each of which is put to `ask`. */
export function askJoined<Part>(
  op: "and" | "or",
  parts: readonly Part[],
  asker: Asker,
  ask: (part: Part, asker: Asker) => void,
): void {
  const whole = once(asker);
  const decisive = op === "or";
  const methods = new Set<Method>();
  let left = parts.length;
  const onAnswer = (answer: Answer): void => {
    if (answer.value === decisive || parts.length === 1) return whole.onAnswer(answer);
    for (const method of answer.methods) methods.add(method);
    if (--left === 0) whole.onAnswer({ value: !decisive, methods: [...methods] });
  };
  if (left === 0) whole.onAnswer({ value: !decisive, methods: ["simplification"] });
  for (const part of parts) if (whole.isOpen()) ask(part, once({ isOpen: whole.isOpen, onAnswer }));
}
