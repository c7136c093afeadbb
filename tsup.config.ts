import { defineConfig } from "tsup";

const libraries = {
  index: "src/index.ts",
  client: "src/client/index.ts",
  testing: "src/testing/index.ts",
  codegen: "codegen/index.ts",
};

export default defineConfig({
  entry: { ...libraries, cli: "src/cli/main.ts", "review-thread": "src/review/typescript/thread.ts" },
  format: ["esm", "cjs"],
  target: "node20",
  dts: { entry: libraries },
  clean: true,
  shims: true,
  esbuildOptions(options, { format }) {
    // The command line is only ever run as a module.
    if (format === "cjs") options.entryPoints = libraries;
  },
});
