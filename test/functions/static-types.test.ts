// The compiler works out each case's type with its own copy of the rules. It must agree with the run time.

import { fileURLToPath } from "node:url";
import { Project } from "ts-morph";
import { describe, expect, test } from "vitest";
import { CATALOGUE } from "../../src/functions/catalogue.js";
import { calendarOf, typeText } from "../../src/schema/hive-type.js";
import { SUITES } from "./cases/index.js";
import { nodesOf } from "./queries.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const project = new Project({ tsConfigFilePath: path("../../tsconfig.json"), skipAddingFilesFromTsConfig: true });
const index = project.addSourceFileAtPath(path("cases/index.ts"));
const misuse = project.addSourceFileAtPath(path("misuse.ts"));
project.resolveSourceFileDependencies();

const member = (type, name) => type.getPropertyOrThrow(name).getTypeAtLocation(index);

function staticTag(type) {
  if (!type.isObject()) return type.getText().replaceAll('"', "");
  if (type.getProperty("element")) return `array<${staticTag(member(type, "element"))}>`;
  if (type.getProperty("key")) return `map<${staticTag(member(type, "key"))},${staticTag(member(type, "value"))}>`;
  const fields = member(type, "fields");
  return `struct<${fields.getProperties().map((each) => `${each.getName()}:${staticTag(member(fields, each.getName()))}`)}>`;
}

function runTimeTag(type) {
  const format = calendarOf(type);
  if (format === undefined) return typeText(type);
  return `${type.kind === "int" ? "int " : ""}${format.endsWith("HH") ? "hour" : "day"}(${format})`;
}

describe("the compiler and the run time agree on type and NULL", () => {
  const suites = index.getVariableDeclarationOrThrow("SUITES").getType();
  test.each(Object.entries(SUITES))("%s", (key, suite) => {
    const cases = member(member(suites, key), "cases").getCallSignatures()[0].getReturnType();
    const nodes = [...nodesOf(suite, false)];
    const compiled = nodes.map(([name]) => {
      const expression = member(cases, name);
      const nullable = /null/.test(member(expression, "~null").getText());
      return `${name}: ${staticTag(member(expression, "~type"))}${nullable ? "?" : ""}`;
    });
    expect(compiled).toEqual(
      nodes.map(([name, node]) => `${name}: ${runTimeTag(node.type)}${node.nullable ? "?" : ""}`),
    );
  });
});

test("the cases compile, and each misuse does not", () => {
  const files = project.getSourceFiles().filter((file) => file.getFilePath().includes("/test/functions/"));
  expect(files).toContain(misuse);
  const problems = files.flatMap((file) => project.getProgram().getSemanticDiagnostics(file));
  expect(project.formatDiagnosticsWithColorAndContext(problems)).toBe("");
});

test("every function shows a line of documentation on hover", () => {
  const functions = project.getSourceFileOrThrow(path("../../src/builder/fn.ts")).getVariableDeclarationOrThrow("fn");
  const checker = project.getTypeChecker().compilerObject;
  const documented = functions
    .getType()
    .getProperties()
    .filter((each) => each.compilerSymbol.getDocumentationComment(checker).length > 0);
  expect(documented.map((each) => each.getName()).sort()).toEqual(Object.keys(CATALOGUE).sort());
});
