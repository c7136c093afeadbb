import { resolve } from "node:path";
import ts from "typescript";

/** Type-checks generated modules against this checkout's source, and gives each one's errors. */
export function typeErrors(files: readonly string[]): Map<string, string[]> {
  const program = ts.createProgram(files, {
    strict: true,
    noUncheckedIndexedAccess: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    lib: ["lib.es2023.d.ts"],
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    types: [],
    paths: { "typed-hql": [resolve("src/index.ts")] },
  });
  return new Map(
    files.map((file) => {
      const source = program.getSourceFile(file) as ts.SourceFile;
      const found = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
      const lineOf = (start: number = 0): number => source.getLineAndCharacterOfPosition(start).line + 1;
      return [
        file,
        found.map(
          ({ start, messageText }) => `${file}:${lineOf(start)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
        ),
      ];
    }),
  );
}
