import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { otherEnginesSuites } from "./test/engine/support/engine.js";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: {
      "typed-hql/client": source("src/client/index.ts"),
      "typed-hql/testing": source("src/testing/index.ts"),
      "typed-hql/codegen": source("codegen/index.ts"),
      "typed-hql": source("src/index.ts"),
    },
  },
  test: {
    projects: [
      { test: { name: "package", include: ["test/package/*.test.ts"], testTimeout: 300_000, hookTimeout: 300_000 } },
      {
        extends: true,
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          typecheck: { enabled: true, include: ["test/**/*.test-d.ts"], tsconfig: "test/tsconfig.json" },
          exclude: ["test/engine/**", "test/package/**", "test/browser/**", "**/fixtures/**"],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      {
        extends: true,
        test: { name: "browser", include: ["test/browser/*.test.ts"], testTimeout: 120_000, hookTimeout: 180_000 },
      },
      {
        extends: true,
        test: {
          name: "engine",
          include: ["test/engine/**/*.test.ts", "examples/**/*.test.ts"],
          exclude: otherEnginesSuites,
          globalSetup: "test/engine/support/setup.ts",
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
