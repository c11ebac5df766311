import { expect, test } from "vitest";
import { Budget, withinBudget } from "../../src/core/budget.js";
import { Board } from "../../src/mcc/board.js";
import { EXAMINATIONS, FIGURES, type ContestAnswer } from "../../src/mcc/examinations.js";
import { examine } from "../../src/mcc/examine.js";
import { ONLY_LANE } from "../../src/query/portfolio/scheduler.js";
import { loadModel } from "../../src/tasks/input.js";
import { mcc } from "../../src/tasks/mcc.js";
import { paperFor, questionIds } from "../../src/tasks/mcc-input.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const index: { instance: string; tier: string }[] = corpusJson("mcc", "index.json");
const instances = (isSmall: boolean) =>
  index.filter(({ tier }) => (tier === "small") === isSmall).map(({ instance }) => instance);
/** Seconds an examination outside the small tier. */
const SHORT_TIMEOUT = Number(process.env.WHYNET_MCC_SECONDS ?? 0.2);

/** Answers of the contest that a replayed witness refutes; see docs/mcc.md. */
const CORRECTIONS: Record<string, boolean> = { "FamilyReunion-COL-L00010M0001C001P001G001-CTLFireability-06": true };

/** By id; null where the contest has no answer. */
function consensus(instance: string, examination: string): Record<string, unknown> {
  const expected = corpusJson("mcc", instance, "expected.json")[examination];
  for (const [id, value] of Object.entries(CORRECTIONS)) if (expected?.[id] !== undefined) expected[id] = value;
  if (examination !== "StateSpace") return expected instanceof Object ? expected : { [examination]: expected };
  const figures = [expected.states, expected.edges, expected.maxTokenInPlace, expected.maxTokenPerMarking];
  return Object.fromEntries(FIGURES.map((id, position) => [id, figures[position]]));
}

const byId = (answers: readonly ContestAnswer[]) => Object.fromEntries(answers.map(({ id, value }) => [id, value]));

test.for(instances(true))("%s gets every answer in 10 s an examination", async (instance) => {
  for (const examination of EXAMINATIONS) {
    const result: any = await mcc(corpusPath("mcc", instance), examination, { timeout: 10, threads: 1 });
    expect.soft(byId(result.answers), examination).toEqual(consensus(instance, examination));
  }
});

test.for(instances(false))("%s gets no wrong answer", async (instance) => {
  const folder = corpusPath("mcc", instance);
  const { net } = await loadModel(`${folder}/model.pnml`, {}, new Budget());
  for (const examination of EXAMINATIONS) {
    const paper = await paperFor(net, folder, examination, new Budget());
    const board = new Board(() => {});
    board.ids = questionIds(paper);
    await withinBudget(() => examine(paper, board, new Budget({ timeout: SHORT_TIMEOUT }), ONLY_LANE));
    const expected = consensus(instance, examination);
    expect.soft(board.ids).toEqual(Object.keys(expected));
    expect.soft(board.answers.filter(({ id, value }) => expected[id] !== null && expected[id] !== value)).toEqual([]);
  }
});
