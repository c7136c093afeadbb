import { fileURLToPath } from "node:url";
import ts from "typescript";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

export interface CompileError {
  readonly message: string;
  /** The source text that the error underlines. */
  readonly at: string;
}

/** Type-checks modules that exist only in memory, as files of this folder, and gives each one's errors. */
export function errorsIn(
  modules: readonly string[],
  folder = "test",
  extra: ts.CompilerOptions = {},
): CompileError[][] {
  const { config } = ts.readConfigFile(`${ROOT}tsconfig.json`, ts.sys.readFile);
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options, ...extra };
  const files = new Map(modules.map((text, i) => [`${ROOT}${folder}/snippet-${i}.ts`, text]));
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => files.get(name) ?? ts.sys.readFile(name);
  const program = ts.createProgram([...files.keys()], options, host);
  return [...files].map(([name, text]) => {
    const file = program.getSourceFile(name);
    const found = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    if (options.declaration) found.push(...program.getDeclarationDiagnostics(file));
    return found.map(({ messageText, start = 0, length = 0 }) => ({
      message: ts.flattenDiagnosticMessageText(messageText, "\n"),
      at: text.slice(start, start + length),
    }));
  });
}

/** Runs a module's text with its types stripped, as a caller who got past them would. */
export function runModule(text: string, library: object): Record<string, unknown> {
  const exports = {};
  const code = ts.transpile(text, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  new Function("require", "exports", code)(() => library, exports);
  return exports;
}
