// The entry of the thread that type-checks while the main one loads the jobs.

import { parentPort, workerData } from "node:worker_threads";
import { compileFaults } from "./compile.js";

parentPort?.postMessage(compileFaults(workerData));
