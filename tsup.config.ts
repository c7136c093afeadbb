import { rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

const root = { index: "src/index.ts" };
const libraries = { client: "src/client/index.ts", testing: "src/testing/index.ts", codegen: "codegen/index.ts" };
const common: Options = { format: ["esm", "cjs"], target: "node20" };

// The two builds run at once, so neither can be the one to clean.
rmSync("dist", { recursive: true, force: true });

export default defineConfig([
  // One compact file, since every service pays for this import. Names and short lines stay, for stack traces.
  { ...common, entry: root, platform: "neutral", splitting: false, minifyWhitespace: true, minifySyntax: true, esbuildOptions: (options) => Object.assign(options, { lineLimit: 120 }) },
  {
    ...common,
    entry: { ...libraries, cli: "src/cli/main.ts", "review-thread": "src/review/typescript/thread.ts" },
    dts: { entry: { ...root, ...libraries } },
    splitting: true,
    shims: true,
    esbuildOptions(options, { format }) {
      // The command line is only ever run as a module.
      if (format === "cjs") options.entryPoints = libraries;
    },
  },
]);
