import type { Replay } from "../board.js";
import { all } from "./dom.js";
import { emit, listen } from "./events.js";

const PLAY_MS = 700;

/** Steps the tokens of a scene through its replay. */
export function startStepper(scene: HTMLElement, { initial, steps, loop }: Replay): void {
  let taken = steps.length;
  const showTokens = (): void => {
    const tokens = new Map(initial);
    for (const { changes } of steps.slice(0, taken)) for (const [key, count] of changes) tokens.set(key, count);
    emit(scene, "tokens", tokens);
  };
  listen(scene, "scene", showTokens);
  const stepper = scene.querySelector<HTMLElement>(".stepper");
  if (stepper === null) return;

  const slider = stepper.querySelector("input")!;
  const play = stepper.querySelector('[data-move="play"]')!;
  let timer: ReturnType<typeof setInterval> | undefined;
  const describe = (): void => {
    const repeats = loop !== undefined && taken > loop ? " (repeats for ever)" : "";
    const text =
      taken === 0
        ? "Tokens at the start"
        : `Tokens after step ${taken} of ${steps.length}${repeats}: ${steps[taken - 1].label}`;
    stepper.querySelector("output")!.textContent = slider.ariaValueText = text;
    slider.value = String(taken);
  };
  const moveTo = (count: number): void => {
    const wraps = count > steps.length && loop !== undefined && loop < steps.length;
    taken = wraps ? loop + 1 : Math.max(0, Math.min(steps.length, count));
    describe();
    showTokens();
    emit(stepper, "select", { key: steps[taken - 1]?.key });
  };
  const pause = (): void => {
    clearInterval(timer);
    timer = undefined;
    play.textContent = "Play";
  };
  const start = (): void => {
    moveTo(taken === steps.length ? 0 : taken + 1);
    play.textContent = "Pause";
    timer = setInterval(() => (taken === steps.length || scene.hidden ? pause() : moveTo(taken + 1)), PLAY_MS);
  };

  for (const button of all(stepper, "[data-move]")) {
    button.addEventListener("click", () => {
      const wasPlaying = timer !== undefined;
      const { move } = button.dataset;
      pause();
      if (move !== "play") moveTo(move === "start" ? 0 : taken + (move === "next" ? 1 : -1));
      else if (!wasPlaying) start();
    });
  }
  slider.addEventListener("input", () => {
    pause();
    moveTo(slider.valueAsNumber);
  });
  describe();
}
