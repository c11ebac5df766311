import { writeOutput } from "../output.browser.js";
import type * as node from "./report-check.js";

export const reportCheck: typeof node.reportCheck = (_result, _subject, { report }) => writeOutput(report);
