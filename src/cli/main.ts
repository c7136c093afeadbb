#!/usr/bin/env node
import { runCli } from "./program.js";

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

void runCli(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
