import { readFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { Project, ts } from "ts-morph";
import { HqlError } from "../../schema/error.js";
import { shownPath } from "../files.js";
import type { Place } from "../report.js";
import { isUserFile, LIBRARY_TYPES } from "./library.js";

const DECLARATIONS = /\.d\.[cm]?ts$/;
const USES_LIBRARY = /["']typed-hql["']/;

/** Jobs are run by a loader that takes any kind of module, so the compiler must not be stricter about imports. */
const FORCED: ts.CompilerOptions = {
  noEmit: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  noErrorTruncation: true,
  skipLibCheck: true,
  composite: false,
  declaration: false,
  incremental: false,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
};

function readTsconfig(file: string): Pick<ts.ParsedCommandLine, "options" | "fileNames"> {
  const path = ts.findConfigFile(dirname(file), ts.sys.fileExists);
  if (path === undefined) return { options: { strict: true }, fileNames: [] };
  const { config, error } = ts.readConfigFile(path, ts.sys.readFile);
  if (error !== undefined) {
    throw new HqlError(`${shownPath(path)} cannot be read: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`);
  }
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, dirname(path), undefined, path);
  return { options: { strict: false, ...options }, fileNames };
}

export interface Checked {
  readonly program: ts.Program;
  /** The given files and the user's files that they import. */
  readonly files: readonly ts.SourceFile[];
}

/** A program for these files, under the options of the tsconfig.json nearest to them. */
export function programOf(files: readonly string[], project: string | undefined): Checked {
  const first = resolve(files[0] as string);
  const { options, fileNames } = readTsconfig(first);
  const compilerOptions: ts.CompilerOptions = { types: ["*"], ...options, ...FORCED };
  if (!ts.resolveModuleName("typed-hql", first, compilerOptions, ts.sys).resolvedModule) {
    compilerOptions.paths = { ...options.paths, ...LIBRARY_TYPES };
    compilerOptions.pathsBasePath ??= resolve(".");
  }
  const holdsQueries = (file: string): boolean =>
    project !== undefined &&
    resolve(file).startsWith(resolve(project) + sep) &&
    USES_LIBRARY.test(readFileSync(file, "utf8"));
  const morph = new Project({ compilerOptions });
  for (const file of [...files, ...fileNames.filter((each) => DECLARATIONS.test(each) || holdsQueries(each))])
    morph.addSourceFileAtPath(file);
  const program = morph.getProgram().compilerObject;
  const own = program.getSourceFiles().filter((file) => !file.isDeclarationFile && isUserFile(resolve(file.fileName)));
  return { program, files: own };
}

export function lineAt(file: ts.SourceFile, offset: number): number {
  return file.getLineAndCharacterOfPosition(offset).line + 1;
}

export function placeAt(file: ts.SourceFile, offset: number): Place {
  const { line, character } = file.getLineAndCharacterOfPosition(offset);
  return { file: shownPath(file.fileName), line: line + 1, column: character + 1 };
}

/** The innermost node that holds this offset. */
export function nodeAt(node: ts.Node, offset: number): ts.Node {
  const child = ts.forEachChild(node, (each) => (each.pos <= offset && offset < each.end ? each : undefined));
  return child === undefined ? node : nodeAt(child, offset);
}
