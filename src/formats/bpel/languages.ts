/** The XPath that an expression or query language stands for, or undefined if it is not supported. */
export function xpathVersion(language: string | undefined): "1.0" | "modern" | undefined {
  if (language === undefined || /xpath1\.0|REC-xpath-1999|\/TR\/xpath\/?$/i.test(language)) return "1.0";
  return /xpath-?[23]|xquery/i.test(language) ? "modern" : undefined;
}
