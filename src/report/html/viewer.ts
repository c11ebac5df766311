import { markup, type Html } from "./markup.js";

/** An SVG picture with a `viewBox`, `width` and `height` that can be panned, zoomed and saved. */
export function viewer(svg: Html, label: string): Html {
  return markup`<div class="viewer">
<div class="viewport" tabindex="0" role="group" aria-label="${label}"><div class="canvas">${svg}</div></div>
<div class="tools scripted">
<button data-tool="in" aria-label="Zoom in" title="Zoom in (+)">+</button>
<button data-tool="out" aria-label="Zoom out" title="Zoom out (-)">−</button>
<button data-tool="fit" title="Show the whole picture (0)">Fit</button>
<button data-tool="save" title="Save this picture">Save SVG</button>
</div></div>`;
}
