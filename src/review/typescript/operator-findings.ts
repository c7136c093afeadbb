import type { Config } from "../../config/config.js";
import { Sources } from "../files.js";
import { settle } from "../findings.js";
import type { Finding } from "../report.js";
import { suppressionsIn } from "./comments.js";
import { operatorFaults } from "./operators.js";
import { programOf } from "./program.js";

/** What review would report under `js-operator` for these files and those that they import. */
export function operatorFindings(paths: readonly string[], severities: Config["review"]): Finding[] {
  const { program, files } = programOf(paths, undefined);
  const sources = new Sources();
  const faults = files.flatMap((file) => operatorFaults(program, file));
  const faulty = [...new Set(faults.map(({ place }) => place.file))];
  const suppressions = faulty.flatMap((file) => sources.get(file) ?? []).flatMap(suppressionsIn);
  return settle(faults, suppressions, severities, sources).findings.filter(({ rule }) => rule === "js-operator");
}
