import type { Report } from "../report.js";
import type { TextStyle } from "./text.js";

/** Each format, by name, with the ending of its files. Each loads only when it is used. */
export const FORMATS = {
  text: { ending: ".txt", print: async (report, style) => (await import("./text.js")).textReport(report, style) },
  json: { ending: ".json", print: async (report) => JSON.stringify(report, null, 2) },
  markdown: { ending: ".md", print: async (report) => (await import("./markdown.js")).markdownReport(report) },
  sarif: { ending: ".sarif", print: async (report) => (await import("./sarif.js")).sarifReport(report) },
  html: { ending: ".html", print: async (report) => (await import("./html/page.js")).htmlReport(report) },
} as const satisfies Record<string, { ending: string; print: (report: Report, style: TextStyle) => Promise<string> }>;

export type Format = keyof typeof FORMATS;

export function formatOfFile(file: string): Format | undefined {
  return (Object.keys(FORMATS) as Format[]).find((format) => file.toLowerCase().endsWith(FORMATS[format].ending));
}
