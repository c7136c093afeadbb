// The time and memory that a whole process takes.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

export interface Cost {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly megabytes: number;
}

export function measure(cwd: string, script: string, ...args: string[]): Cost {
  const start = performance.now();
  const run = spawnSync(process.execPath, ["--import", REPORT_USAGE, join(ROOT, script), ...args], {
    cwd,
    encoding: "utf8",
  });
  if (run.status !== 0) throw new Error(`${script} failed:\n${run.stdout}${run.stderr}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(run.stderr.trimEnd().split("\n").at(-1) ?? "");
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds: (performance.now() - start) / 1000, cpuSeconds, megabytes: usage.maxRSS / 1024 };
}

export function show(label: string, { seconds, cpuSeconds, megabytes }: Cost): void {
  console.log(
    `${label.padEnd(52)} ${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} s CPU, ${megabytes.toFixed(0)} MB`,
  );
}

export function ratio(label: string, cost: Cost, base: Cost, target: number): void {
  const [wall, cpu] = [cost.seconds / base.seconds, cost.cpuSeconds / base.cpuSeconds];
  console.log(`  ${label}: ${wall.toFixed(2)}x, CPU ${cpu.toFixed(2)}x (target: under ${target}x)`);
}
