// Times the built `typed-hql review` against `tsc` on one project. Run `npm run build`, then
// `npx jiti bench/review.ts [jobs] [a file to keep the HTML report in]`.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { measure, ROOT, ratio, show } from "./process-cost.js";

const [wanted = "300", page] = process.argv.slice(2);

function filesOf(folder: string): [string, string][] {
  const names = readdirSync(join(ROOT, "examples", folder)).filter((name) => /(?<!\.test)\.ts$/.test(name));
  return names.map((name) => [name, readFileSync(join(ROOT, "examples", folder, name), "utf8")]);
}

/** The example warehouse and its jobs, copied for one shop after another. Each shop has databases of its own. */
function writeProject(folder: string): void {
  let jobs = 0;
  for (let shop = 1; jobs < Number(wanted); shop++) {
    for (const part of ["schema", "jobs"]) {
      mkdirSync(join(folder, `shops/${shop}`, part), { recursive: true });
      for (const [name, text] of filesOf(part)) {
        if (text.includes(" = job(") && ++jobs > Number(wanted)) continue;
        const own = text.replace(/(?<=table\("\w+)\./g, `_${shop}.`).replace(/(?= = job\()/g, String(shop));
        writeFileSync(join(folder, `shops/${shop}`, part, name), own);
      }
    }
  }
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/typed-hql"), "junction");
  symlinkSync(join(ROOT, "node_modules/@types"), join(folder, "node_modules/@types"), "junction");
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    lib: ["es2023"],
    types: ["node"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["shops"] }));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
}

const folder = mkdtempSync(join(tmpdir(), "typed-hql-bench-"));
try {
  writeProject(folder);
  // The loader keeps transformed files in node_modules/.cache. CI usually starts without them.
  const rounds = [
    ["a first run", false, []],
    ["a second run", true, []],
    ["a first run, with the HTML page", false, ["--out", resolve(page ?? join(folder, "review.html"))]],
  ] as const;
  for (const [label, cached, flags] of rounds) {
    if (!cached) rmSync(join(folder, "node_modules/.cache"), { recursive: true, force: true });
    const check = measure(folder, "node_modules/typescript/bin/tsc");
    show(`tsc, ${wanted} jobs`, check);
    const cost = measure(folder, "dist/cli.js", "review", "shops/*/jobs/*.ts", ...flags);
    show(`review, ${label}`, cost);
    ratio("against tsc", cost, check, 1.5);
  }
} finally {
  rmSync(folder, { recursive: true });
}
