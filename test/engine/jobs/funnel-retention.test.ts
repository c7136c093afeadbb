import { beforeAll, expect, test } from "vitest";
import { funnelAndRetention } from "../../../examples/jobs/funnel-retention.js";
import { ads, dim, raw } from "../../../examples/schema/index.js";
import { beStrict, chooser, expectRows } from "../statements/support.js";
import { testHive } from "../support/hive.js";

const hive = await testHive();
const { below, oneOf } = chooser(7);
const DAY = "2032-03-01";
const EMPTY_DAY = "2032-03-20";
const AGES = { "2032-02-22": 8, "2032-02-23": 7, "2032-02-28": 2, "2032-02-29": 1, [DAY]: 0 };

const events = Array.from({ length: 400 }, (_, i) => {
  const [site, month, day] = oneOf<[string, number, number]>(
    ["shop", 3, 1],
    ["app", 3, 1],
    ["help", 3, 1],
    ["shop", 2, 29],
  );
  return {
    event_id: `e${i}`,
    visitor_id: `v${below(20)}`,
    user_id: oneOf(null, BigInt(below(120))),
    event_type: oneOf("view", "search", "cart", "checkout"),
    ts: BigInt(Date.UTC(2032, month - 1, day) / 1000 + below(6)),
    url: "/",
    status_code: 200,
    device: oneOf(null, { os: null, browser: null, is_bot: oneOf(null, false, true) }),
    ...{ site, year: 2032, month, day, hour: 0 },
  };
});
const history = Array.from({ length: 120 }, (_, i) => ({
  user_id: BigInt(i),
  signup_date: oneOf(...Object.keys(AGES)),
  start_date: "2032-01-01",
  end_date: oneOf("9999-12-31", "9999-12-31", "2032-02-29"),
}));
const report = (report_date: string) => ({
  report_date,
  cohort_date: "2032-02-01",
  age_days: 1,
  cohort_size: 2n,
  returned: 1n,
  rate: "0.5000",
});

const today = events.filter((e) => e.month === 3 && e.site !== "help" && e.device?.is_bot !== true);
const STEPS = ["view", "cart", "checkout"];

function stepsReached(visitor: string) {
  let [reached, since] = [0, -1n];
  for (const e of today.filter((each) => each.visitor_id === visitor).sort((a, b) => Number(a.ts - b.ts))) {
    if (e.event_type === STEPS[reached] && e.ts > since) [reached, since] = [reached + 1, e.ts];
  }
  return reached;
}

const depths = [...new Set(today.map((e) => e.visitor_id))].map(stepsReached);
const funnel = STEPS.map((step, i) => ({
  step_no: i + 1,
  step,
  visitors: BigInt(depths.filter((depth) => depth > i).length),
  dt: DAY,
}));
const retention = Object.entries(AGES)
  .filter(([, age]) => age >= 1 && age <= 7)
  .map(([cohort_date, age_days]) => {
    const members = history.filter((h) => h.signup_date === cohort_date && h.end_date === "9999-12-31");
    const returned = members.filter((h) => today.some((e) => e.user_id === h.user_id)).length;
    const rate = (Math.round((returned * 10_000) / members.length) / 10_000).toFixed(4);
    return {
      report_date: DAY,
      cohort_date,
      age_days,
      cohort_size: BigInt(members.length),
      returned: BigInt(returned),
      rate,
    };
  });

beforeAll(async () => {
  await hive.load(raw.web_events, events);
  await hive.load(dim.user_history, history);
  await hive.load(ads.funnel, []);
  await hive.load(ads.retention, [report("2032-02-29"), report(DAY)]);
  await beStrict(hive);
});

test("counts each step, and replaces the day's retention rows alone", async () => {
  expect(new Set(funnel.map((row) => row.visitors)).size).toBe(3);
  await hive.run(funnelAndRetention, { day: DAY });
  await expectRows(hive, ads.funnel, funnel);
  await expectRows(hive, ads.retention, [report("2032-02-29"), ...retention]);
});

test("a day with no events has three steps of zero and no cohort", async () => {
  await hive.run(funnelAndRetention, { day: EMPTY_DAY });
  await expectRows(hive, ads.funnel, [...funnel, ...funnel.map((row) => ({ ...row, visitors: 0n, dt: EMPTY_DAY }))]);
  await expectRows(hive, ads.retention, [report("2032-02-29"), ...retention]);
});
