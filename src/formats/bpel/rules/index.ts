import { basename } from "pathe";
import { unique } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import { InputError } from "../../../core/errors.js";
import { counted } from "../../../core/wording.js";
import type { BpelDocuments } from "../documents.js";
import { refusal } from "../names.js";
import { checkCopies } from "./copies.js";
import { checkDeclarations } from "./declarations.js";
import { checkExchanges } from "./exchanges.js";
import { checkExpressions } from "./expressions.js";
import { checkHandlers } from "./handlers.js";
import { checkImports } from "./imports.js";
import { type Breach, given, Inspection } from "./inspection.js";
import { checkLinks } from "./links.js";
import { checkMessages } from "./messages.js";
import { checkReferences } from "./references.js";
import { Resolver } from "./resolver.js";
import { checkStarts } from "./starts.js";

/** What no completion of an abstract process can mend. It may leave out whatever the other rules ask for. */
const FOR_ABSTRACT = new Set([
  1, 2, 11, 12, 13, 14, 18, 19, 20, 22, 23, 24, 44, 64, 67, 68, 69, 70, 71, 72, 76, 82, 86, 91, 92,
]);

const CHECKS: readonly ((inspection: Inspection, resolver: Resolver) => void)[] = [
  checkExtensions,
  checkImports,
  checkReferences,
  checkDeclarations,
  checkMessages,
  checkExchanges,
  checkHandlers,
  checkCopies,
  checkExpressions,
  (inspection, resolver) => checkStarts(inspection, resolver, checkLinks(inspection)),
];

/**
 * Applies the static analysis rules of WS-BPEL 2.0 (its Appendix B), which earlier dialects do not have.
 * Throws an `InputError` with `rules` if the process breaks any. Returns notes on the breaches that are tolerated.
 */
export function checkStaticRules(documents: BpelDocuments, budget?: Budget): string[] {
  if (documents.dialect !== "2.0") return [];
  const inspection = new Inspection(documents);
  const resolver = new Resolver(inspection);
  for (const check of CHECKS) {
    budget?.check();
    check(inspection, resolver);
  }
  const breaches = inspection.breaches
    .filter(({ rule }) => !documents.abstract || FOR_ABSTRACT.has(rule))
    .sort(
      (a, b) =>
        Number(!!a.isTolerated) - Number(!!b.isTolerated) ||
        Number(!!a.file) - Number(!!b.file) ||
        a.at.line - b.at.line,
    );
  const [first] = breaches;
  const rules = unique(breaches.map(({ rule }) => rule));
  const sentences = rules.map((rule) =>
    describe(
      breaches.filter((breach) => breach.rule === rule),
      first?.isTolerated ? undefined : first,
    ),
  );
  if (!first || first.isTolerated) return sentences;
  const { site } = refusal(first.at, "", first.file);
  throw new InputError(sentences.join(" "), { ...site, rules: rules.map(codeOf).sort() });
}

function checkExtensions(inspection: Inspection): void {
  for (const extension of inspection.all("extension")) {
    if (given(extension, "mustUnderstand") !== "yes") continue;
    inspection.report(
      9,
      extension,
      `The extension "${given(extension, "namespace")}" must be understood, but is not supported.`,
    );
  }
}

function codeOf(rule: number): string {
  return `SA${String(rule).padStart(5, "0")}`;
}

/** The first breach of one rule, and how many follow. The place of `located` is the error's own. */
function describe([breach, ...others]: readonly Breach[], located: Breach | undefined): string {
  const { rule, at, file, message } = breach;
  const where = breach === located ? "" : `, line ${at.line}${file ? ` of ${basename(file)}` : ""}`;
  const more = others.length > 0 ? ` (and ${counted(others.length, "more time")})` : "";
  return `${codeOf(rule)}${where}${more}: ${message}`;
}
