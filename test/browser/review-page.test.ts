// Drives the HTML report in Chromium: `npm run build`, then `npm run test:browser`. Set CHROMIUM if it is not on PATH.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { htmlReport } from "../../src/review/formats/html/page.js";
import type { Report } from "../../src/review/report.js";
import { HOSTILE, hostileReport } from "../review/hostile.js";
import { inPlanted } from "../review/project.js";

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Only the built command has the compiler's thread. */
function built(...args: string[]): string {
  const { stdout, stderr } = spawnSync(process.execPath, [fromRoot("dist/cli.js"), "review", ...args], {
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  return stdout;
}

let browser: Browser;
let examples: Report;

beforeAll(async () => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (executablePath === undefined) throw new Error("Install chromium, or set CHROMIUM to a browser's path.");
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  examples = JSON.parse(built("--config", fromRoot("examples/typed-hql.config.ts"), "--format", "json"));
});

afterAll(() => browser?.close());

/** Opens a report, and fails the test if the page raises an error or asks for anything. */
async function open(report: Report | string) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.setContent(typeof report === "string" ? report : htmlReport(report));
  return page;
}

test("search finds jobs by a column, and a job shows its HQL and traces its lineage", async () => {
  const page = await open(examples);
  expect(await page.locator("#jobs a:visible").count()).toBe(examples.jobs.length);
  await page.keyboard.press("/");
  await page.keyboard.type("UNIT_PRICE");
  expect(await page.locator("#jobs a:visible").allInnerTexts()).toEqual(["orderLines"]);
  await page.keyboard.press("Enter");

  const section = page.locator("section:visible");
  expect(await section.locator("h2").innerText()).toContain("orderLines");
  const { hql } = examples.jobs.find(({ name }) => name === "orderLines") ?? {};
  expect(await section.locator(".hql").textContent()).toBe(hql?.trimEnd());
  const colourOf = (selector: string) =>
    section
      .locator(selector)
      .first()
      .evaluate((node) => node.ownerDocument.defaultView.getComputedStyle(node).color);
  expect(await colourOf(".hql .keyword")).not.toBe(await colourOf(".hql"));

  await section.locator('[data-name="dwd.order_lines.net_amount"]').hover();
  const lit = await section.locator(".read .lit").evaluateAll((cells) => cells.map((cell) => cell.dataset.name));
  expect(lit.sort()).toEqual(["raw.order_lines.discount", "raw.order_lines.qty", "raw.order_lines.unit_price"]);
});

test("with 300 jobs, no boxes overlap and each job can be reached from the graph", async () => {
  const jobs = Array.from({ length: 300 }, (_, n) => {
    const job = examples.jobs[n % examples.jobs.length] as Report["jobs"][number];
    const inShop = <T extends { table: string }>(use: T) => ({ ...use, table: `s${Math.floor(n / 12)}_${use.table}` });
    return { ...job, id: `${n}`, name: `job_${n}_`, reads: job.reads.map(inShop), writes: job.writes.map(inShop) };
  });
  const page = await open({ ...examples, jobs });
  const boxes = await page
    .locator("#overview .head rect")
    .evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON()));
  const overlapping = boxes.filter((a, i) =>
    boxes.slice(0, i).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
  );
  expect(boxes.length).toBeGreaterThan(300);
  expect(overlapping).toEqual([]);
  await page.fill("#search", "job_299_");
  expect(await page.innerText("#count")).toBe("1 of 300 jobs");
  await page.click("#overview .found");
  expect(await page.innerText("section:visible h2")).toContain("job_299_");
});

test("the built command's page has the compiler's findings, and a finding leads to its job", async () => {
  const page = await open(await inPlanted(async () => built("--format", "html")));
  await page.fill("#search", "lib/service.ts no-select-star");
  expect(await page.locator(".finding:visible").count()).toBe(1);
  await page.fill("#search", "date-pattern plans.ts");
  await page.click(".finding:visible a");
  expect(await page.innerText("section:visible h2")).toContain("minutes");
});

test("hostile names and reasons stay text", async () => {
  const page = await open(hostileReport());
  await page.fill("#search", "<img src=x");
  await page.click("#jobs a");
  expect(await page.textContent("section:visible tbody")).toContain(HOSTILE.slice(0, HOSTILE.indexOf("\x1b")));
  expect(await page.locator("img, a:not([href^='#'])").count()).toBe(0);
  expect(await page.title()).toBe("typed-hql review");
});
