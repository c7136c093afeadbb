import { rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

const root = { index: "src/index.ts" };
const libraries = { client: "src/client/index.ts", testing: "src/testing/index.ts", codegen: "codegen/index.ts" };
const programs = { cli: "src/cli/main.ts", "review-thread": "src/review/typescript/thread.ts" };
const common: Options = { format: ["esm", "cjs"], target: "node20" };

// The two builds run at once, so neither can be the one to clean.
rmSync("dist", { recursive: true, force: true });

export default defineConfig([
  // One compact file, since every service pays for this import. Names and short lines stay, for stack traces.
  {
    ...common,
    entry: root,
    platform: "neutral",
    splitting: false,
    minifyWhitespace: true,
    minifySyntax: true,
    esbuildOptions(options) {
      options.lineLimit = 120;
    },
  },
  {
    ...common,
    entry: { ...libraries, ...programs },
    // type-fest is ESM only, so CommonJS users could not import it. Its own files are under ./source.
    dts: { entry: { ...root, ...libraries }, resolve: ["type-fest", /^\.\/source\//] },
    splitting: true,
    shims: true,
    esbuildOptions(options, { format }) {
      // The programs are only ever run as modules.
      if (format === "cjs") options.entryPoints = libraries;
    },
  },
]);
