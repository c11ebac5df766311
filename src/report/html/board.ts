import { badge, badgeWord, MARKS, type Highlight } from "./marks.js";
import { embedded, markup, type Content, type Html } from "./markup.js";

/** The tokens on the element with a key. */
export type Tokens = readonly [key: string, tokens: number];

/** A run to step through. The reader starts at its end. */
export interface Replay {
  readonly initial: readonly Tokens[];
  /** Each step, with the new counts where it changes them. */
  readonly steps: readonly { readonly key: string; readonly label: string; readonly changes: readonly Tokens[] }[];
  /** The index of the step from which the run repeats for ever. */
  readonly loop?: number;
}

/** What the client knows of a scene. */
export interface SceneData {
  readonly highlights: readonly Highlight[];
  readonly replay?: Replay;
}

/** One thing to show on the model, such as a finding. */
export interface Scene extends SceneData {
  /** A few words for its tab. */
  readonly title: string;
  /** What tells it from scenes with the same title. */
  readonly subtitle?: string;
  /** The text above the pictures, which begins with an `h2`. */
  readonly story: Content;
  /** A picture of this scene's part of the model, already marked. It is shown in place of the whole at first. */
  readonly closeUp?: Html;
  /** The pane beside the model. */
  readonly side?: Content;
}

export interface Subject {
  /** Such as "Model" or "Process". */
  readonly title: string;
  /** Drawn once, with the first scene's highlights; the client moves it from scene to scene and marks it anew. */
  readonly picture?: Html;
}

/** A model with scenes on it. Scripts show one scene at a time; without them, and in print, all follow each other. */
export function board(subject: Subject, scenes: readonly Scene[]): Html {
  const tabs = scenes.map(
    ({ title, subtitle }, index) =>
      markup`<button class="tab"><b>${index + 1}. ${title}</b>${subtitle !== undefined && markup` <bdi>${subtitle}</bdi>`}</button>`,
  );
  return markup`<div class="board">
${scenes.length > 1 && markup`<div class="tabs scripted" role="group" aria-label="Choose what to show">${tabs}</div>`}
${scenes.map((scene, index) => sceneSection(subject, scene, index === 0))}
</div>`;
}

/** A titled frame. `controls` stand beside the title. */
export function pane(title: string, content: Content, controls?: Content): Html {
  return markup`<div class="pane"><div class="bar"><h3>${title}</h3>${controls}</div>${content}</div>`;
}

function sceneSection({ title, picture }: Subject, scene: Scene, isFirst: boolean): Html {
  const { story, closeUp, side, highlights, replay } = scene;
  const controls = markup`${closeUp && picture && VIEW_SWITCH}${SEARCH}`;
  const pictures = markup`${closeUp && markup`<div class="picture close-up">${closeUp}</div>`}${
    picture && markup`<div class="picture whole">${isFirst && picture}</div>`
  }`;
  const model =
    (closeUp ?? picture) && pane(title, [pictures, replay && stepper(replay), legend(highlights)], controls);
  const data: SceneData = model ? { highlights, replay } : { highlights: [] };
  return markup`<section class="scene" data-view="${closeUp ? "close-up" : "whole"}">
<div class="story">${story}</div>
<div class="panes">${model}${side}</div>${embedded(data)}
</section>`;
}

const VIEW_SWITCH = markup`<span class="switch scripted"><button data-view="close-up">Close-up</button><button data-view="whole">Whole model</button></span>`;
const SEARCH = markup`<span class="search scripted"><output></output><input type="search" placeholder="Find by name" aria-label="Find by name"></span>`;

function stepper({ steps }: Replay): Content {
  if (steps.length === 0) return undefined;
  return markup`<div class="stepper scripted">
<button data-move="start">Start</button><button data-move="back" aria-label="Step back">‹</button><button data-move="next" aria-label="Step forward">›</button><button data-move="play">Play</button>
<input type="range" min="0" max="${steps.length}" value="${steps.length}" aria-label="Steps taken"><output></output></div>`;
}

function legend(highlights: readonly Highlight[]): Content {
  const kinds = new Map(highlights.map((highlight) => [badgeWord(highlight), highlight]));
  kinds.delete("");
  const items = [...kinds.values()].map(
    (kind) => markup`<li>${badge(kind)} ${kind.meaning ?? MARKS[kind.mark].meaning}</li>`,
  );
  return items.length > 0 && markup`<ul class="legend">${items}</ul>`;
}
