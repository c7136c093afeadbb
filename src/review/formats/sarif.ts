// SARIF 2.1.0, for code scanning.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { fingerprint } from "../baseline.js";
import { shownPath } from "../files.js";
import type { Report } from "../report.js";
import { REVIEW_RULES } from "../rules.js";
import { oneLine } from "./words.js";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

/** In a SARIF message, brackets make a link and braces a placeholder. */
function message(text: string): { text: string } {
  return {
    text: oneLine(text)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}

/** Code scanning looks for files from the top of the repository. */
function repositoryRoot(folder: string): string {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? "." : repositoryRoot(dirname(folder));
}

export function sarifReport({ findings }: Report): string {
  const root = repositoryRoot(resolve("."));
  const rules = Object.entries(REVIEW_RULES).map(([id, { summary, fix, severity }]) => ({
    id,
    shortDescription: message(summary),
    help: message(fix),
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const repeats = new Map<string, number>();
  const results = findings.map((finding) => {
    const { rule, severity, cause, fix, line, column } = finding;
    const file = shownPath(finding.file, root);
    const hash = createHash("sha256")
      .update(fingerprint({ ...finding, file }))
      .digest("hex")
      .slice(0, 32);
    repeats.set(hash, (repeats.get(hash) ?? 0) + 1);
    const artifactLocation = { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "SRCROOT" };
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level: LEVELS[severity],
      message: message(`${cause} Fix: ${fix}`),
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column } } }],
      partialFingerprints: { "typedHql/v1": `${hash}:${repeats.get(hash)}` },
    };
  });
  const driver = { name: manifest.name, version: manifest.version, rules };
  const runs = [{ tool: { driver }, columnKind: "utf16CodeUnits", results }];
  return JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs }, null, 2);
}
