import type { Verdict } from "../../core/verdict.js";
import pageScript from "./client/page.client.generated.js";
import { Html, markup, prose, type Asset, type Content } from "./markup.js";
import type { SharedScript } from "./shared-scripts.js";
import pageStyle from "./styles/page.generated.js";

export interface Page {
  /** What was examined, such as a file's path. */
  readonly subject: string;
  readonly verdict: Verdict;
  /** The verdict in one sentence. */
  readonly headline: string;
  readonly body: Content;
  /** What was assumed or left undone. */
  readonly notes?: readonly string[];
  /** Short figures, such as "9 places". */
  readonly facts?: readonly string[];
  /** It lies in a report folder, and loads the large scripts from there. */
  readonly inFolder?: boolean;
}

const script: Asset = { ...pageScript, file: "whynet-page.js" satisfies SharedScript };
const style: Asset = pageStyle;

export const SIGNS: Record<Verdict, string> = { holds: "✓", violated: "✕", unknown: "?" };

/** The browser refuses any request that the page might make, but for a folder's own scripts. */
function policy(inFolder = false): string {
  const scripts = `'unsafe-inline' 'unsafe-eval'${inFolder ? " 'self' file:" : ""}`;
  return `default-src 'none'; script-src ${scripts}; style-src 'unsafe-inline'; img-src data:; font-src data:`;
}

/** The last part of a path, for a headline. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** One document, which is self-contained unless it is `inFolder`. */
export function renderPage({ subject, verdict, headline, body, notes = [], facts = [], inFolder }: Page): string {
  const main = markup`${body}${
    notes.length > 0 &&
    markup`<section class="notes"><h2>Notes</h2><ul>${notes.map((note) => markup`<li>${prose(note)}</li>`)}</ul></section>`
  }`;
  const inlined = (kind: Asset["kind"]): Html[] =>
    [script, style, ...main.assets]
      .filter((asset) => asset.kind === kind)
      .map(({ code, file }) =>
        inFolder && file ? markup`<script src="${file}"></script>\n` : new Html(`<${kind}>${code}</${kind}>\n`),
      );
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy(inFolder)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="whynet">
<link rel="icon" href="data:,">
<title>${headline} · whynet</title>
${inlined("style")}</head>
<body>
<header data-verdict="${verdict}">
<span class="sign" aria-hidden="true">${SIGNS[verdict]}</span>
<div><h1>${prose(headline)}</h1><p class="facts"><bdi>${subject}</bdi>${facts.map((fact) => ` · ${fact}`)}</p></div>
<span class="brand">whynet</span>
</header>
<main>
${main}
</main>
${inlined("script")}</body>
</html>
`.text;
}
