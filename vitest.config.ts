import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["test/**/*.test.ts"], testTimeout: 60_000, isolate: false } },
      {
        test: {
          name: "corpus",
          include: ["test/corpus/*.corpus.ts"],
          testTimeout: 600_000,
          hookTimeout: 120_000,
          isolate: false,
        },
      },
    ],
  },
});
