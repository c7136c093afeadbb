import { test } from "vitest";
import { userHistory } from "../../../examples/jobs/user-history.js";
import { dim, raw } from "../../../examples/schema/index.js";
import { beStrict, chooser, expectRows } from "../statements/support.js";
import { testHive } from "../support/hive.js";

const hive = await testHive();
const { below, oneOf } = chooser(5);
const OPEN = "9999-12-31";
const details = () => ({
  tier: oneOf(null, "gold"),
  region_id: oneOf(null, 1),
  signup_date: oneOf("2032-02-01", "2032-02-01", "2032-02-29"),
});

const stored = Array.from({ length: 70 }, (_, i) => ({
  user_id: BigInt(i % 60),
  ...details(),
  start_date: "2032-01-01",
  end_date: i < 60 ? OPEN : "2032-01-31",
}));
const changes = Array.from({ length: 200 }, (_, i) => ({
  change_seq: BigInt((i * 37) % 200),
  user_id: BigInt(10 + below(70)),
  op: oneOf("I", "U", "U", "D"),
  ...details(),
  dt: oneOf("2032-03-01", "2032-03-01", "2032-03-03"),
}));

function applied(history: typeof stored, day: string, dayBefore: string) {
  const rows = history.map((row) => ({ ...row }));
  const inOrder = changes.filter(({ dt }) => dt === day).sort((a, b) => Number(a.change_seq - b.change_seq));
  for (const { user_id, op, tier, region_id, signup_date } of new Map(inOrder.map((c) => [c.user_id, c])).values()) {
    const open = rows.find((row) => row.user_id === user_id && row.end_date === OPEN);
    if (op !== "D" && open?.tier === tier && open.region_id === region_id && open.signup_date === signup_date) continue;
    if (open !== undefined) open.end_date = dayBefore;
    if (op !== "D") rows.push({ user_id, tier, region_id, signup_date, start_date: day, end_date: OPEN });
  }
  return rows;
}

test("closes and opens rows across a leap day, and neither a rerun nor a day with no changes alters them", async () => {
  await hive.load(dim.user_history, stored);
  await hive.load(raw.user_changes, changes);
  await beStrict(hive);
  const expected = applied(stored, "2032-03-01", "2032-02-29");
  for (const day of ["2032-03-01", "2032-03-01", "2032-03-02"]) {
    await hive.run(userHistory, { day });
    await expectRows(hive, dim.user_history, expected);
  }
});
