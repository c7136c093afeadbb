import { copyFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { sectionRuns } from "../../../examples/jobs/section-runs.js";
import { ads, raw } from "../../../examples/schema/index.js";
import { ENGINES } from "../../../src/testing/engines.js";
import { install } from "../../../src/testing/install.js";
import { findJdk, runTool } from "../../../src/testing/tools.js";
import { beStrict, chooser, expectRows, filesIn, scratchFolder } from "../statements/support.js";
import { dialect, testHive } from "../support/hive.js";
import { groupsOf } from "../support/rows.js";

const hive = await testHive();
const lib = await scratchFolder();
const directory = join(lib, "the report");
const { below, oneOf } = chooser(11);
const SECTIONS = {
  "/": "home",
  "/?q=/x": "home",
  "/Shoes/red?a=b": "shoes",
  "/shoes": "shoes",
  "/HATS?x": "hats",
  "/é'/": "é'",
};

const events = Array.from({ length: 600 }, (_, i) => {
  // Hour 23 of the leap day is empty, and the first and last here fall outside the window.
  const [month, day, hour] = oneOf([2, 29, 21], [2, 29, 22], [3, 1, 0], [3, 1, 1], [3, 1, 2]) as [
    number,
    number,
    number,
  ];
  const visitor = below(6);
  return {
    event_id: `e${String((i * 77) % 600).padStart(3, "0")}`,
    visitor_id: `v${visitor}`,
    event_type: "view",
    ts: BigInt(Date.UTC(2032, month - 1, day, hour) / 1000 + below(4)),
    url: visitor === 0 ? "/HATS?x" : oneOf(...Object.keys(SECTIONS)),
    status_code: 200,
    device: oneOf(null, { os: null, browser: null, is_bot: oneOf(null, false, true) }),
    ...{ site: hour === 0 ? oneOf("shop", "app") : "shop", year: 2032, month, day, hour },
  };
});

const inWindow = events.filter((e) => e.site === "shop" && e.device?.is_bot !== true && e.hour !== 21 && e.hour !== 2);
const stretches = groupsOf(inWindow, (e) => e.visitor_id).flatMap((own) => {
  const found: { visitor: string; section: string; length: number }[] = [];
  for (const e of own.sort((a, b) => Number(a.ts - b.ts) || (a.event_id < b.event_id ? -1 : 1))) {
    const last = found.at(-1);
    if (last !== undefined && last.section === SECTIONS[e.url]) last.length++;
    else found.push({ visitor: e.visitor_id, section: SECTIONS[e.url], length: 1 });
  }
  return found;
});
const sections = groupsOf(stretches, (each) => each.section)
  .map((own) => ({
    section: own[0]?.section ?? "",
    runs: BigInt(own.length),
    longest_run: Math.max(...own.map((each) => each.length)),
    visitors: BigInt(new Set(own.map((each) => each.visitor)).size),
  }))
  .sort((a, b) => Number(b.runs - a.runs) || (a.section < b.section ? -1 : 1));
const rows = sections.map((row) => ({ ...row, end_hour: "2032030101" }));

beforeAll(async () => {
  const jdk = await findJdk(ENGINES[dialect], undefined);
  const classPath = (await install(dialect, jdk)).filter((jar) => jar.includes("hive-exec")).join(delimiter);
  await runTool(jdk.javac, ["-proc:none", "-nowarn", "-cp", classPath, "-d", lib, "examples/lib/UrlSection.java"]);
  const jar = { ...jdk.javac, command: jdk.javac.command.replace(/javac(?=(\.exe)?$)/, "jar") };
  await runTool(jar, ["cf", "url-section.jar", "UrlSection.class"], lib);
  await copyFile("examples/lib/runs.py", join(lib, "runs.py"));
  await hive.load(raw.web_events, events);
  await hive.load(ads.section_runs, [
    { section: "stale", runs: 1n, longest_run: 1, visitors: 1n, end_hour: "2032030101" },
  ]);
  await beStrict(hive);
});

test("runs the function and the script over hours that cross a leap day, and exports one sorted file", async () => {
  expect(Math.max(...sections.map((row) => row.longest_run))).toBeGreaterThan(9);
  const settings =
    dialect === "spark"
      ? { "spark.sql.adaptive.enabled": false, "spark.sql.shuffle.partitions": 3 }
      : { "mapreduce.job.reduces": 3 };
  await hive.run(sectionRuns, { end: "2032030101", hours: 4, directory, lib }, { settings });
  await expectRows(hive, ads.section_runs, rows);
  expect(await filesIn(directory)).toEqual([sections.map((row) => `${Object.values(row).join("\t")}\n`).join("")]);
});

test("an empty hour leaves an empty report, in the same session", async () => {
  await hive.run(sectionRuns, { end: "2032022923", hours: 1, directory, lib });
  await expectRows(hive, ads.section_runs, rows);
  expect((await filesIn(directory)).join("")).toBe("");
});
