// Reviewing HQL against SQLFluff and sqlglot, as whole commands on the same files:
// `npm run bench -- review-hql QUERY_FOLDER DDL_FILE [PYTHON]`. PYTHON must have sqlglot and sqlfluff installed.

import { spawnSync } from "node:child_process";
import { median, OURS, report } from "./report.js";

const [folder, ddl, python = "python3"] = process.argv.slice(2);
if (folder === undefined || ddl === undefined) throw new Error("Give a folder of .sql files, and their DDL.");

/** Wall and CPU seconds. The shell's `time` counts a command's threads and children, which Node cannot. */
function timed(command: readonly string[]): { wall: number; cpu: number } {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null';
  const { stderr, status } = spawnSync("bash", ["-c", script, "bash", ...command], { encoding: "utf8" });
  const lines = stderr.trim().split("\n");
  if (status !== 0 && status !== 1) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [wall = Number.NaN, user = Number.NaN, system = Number.NaN] = lines.at(-1)?.split(" ").map(Number) ?? [];
  console.log(`${command.slice(0, 3).join(" ")}: ${lines.slice(-2).join("; ")}`);
  return { wall, cpu: user + system };
}

const ours = [process.execPath, "dist/cli.js", "review", folder, "--ddl", ddl, "--format", "json"];
const sqlglot = [python, "bench/peers/qualify.py", folder, ddl];
const rounds = Array.from({ length: 5 }, () => ({ ours: timed(ours), sqlglot: timed(sqlglot) }));
const sqlfluff = timed([python, "-m", "sqlfluff", "lint", folder, "--dialect", "hive", "--format", "json"]);

report(
  `Reviewing ${folder}`,
  (["wall", "cpu"] as const).flatMap((clock) => {
    const [own, peer] = (["ours", "sqlglot"] as const).map((name) =>
      median(rounds.map((round) => round[name][clock])),
    ) as [number, number];
    return [
      { measure: `${clock} s, sqlglot`, figures: { [OURS]: own, peer }, better: "lower", target: 2 } as const,
      {
        measure: `${clock} s, SQLFluff`,
        figures: { [OURS]: own, peer: sqlfluff[clock] },
        better: "lower",
        target: 10,
      } as const,
    ];
  }),
);
