import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { startLocalHive } from "typed-hql/testing";
import { afterAll, expect, test } from "vitest";
import { raw } from "../schema/index.js";
import { spendService } from "./service.js";
import { weekly_spend } from "./spend.js";

const hive = await startLocalHive();
const server = spendService(hive).listen(0, "127.0.0.1");
await once(server, "listening");
const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

afterAll(async () => {
  server.close();
  await hive.close();
});

test("builds a week's spend and streams it", async () => {
  const payment = { order_id: 1n, succeeded: true, dt: "2031-03-01" };
  await hive.load(raw.payments, [
    { ...payment, payment_id: 1n, user_id: 9007199254740993n, amount: "0.10" },
    { ...payment, payment_id: 2n, user_id: 9007199254740993n, amount: "0.20", dt: "2031-02-23" },
    { ...payment, payment_id: 3n, user_id: 9007199254740993n, amount: "5.00", dt: "2031-02-22" },
    { ...payment, payment_id: 4n, user_id: 2n, amount: "7.00", succeeded: false },
    { ...payment, payment_id: 5n, user_id: null, amount: "9.00" },
  ]);
  await hive.load(weekly_spend, []);

  expect((await fetch(`${base}/spend/2031-03-01`, { method: "POST" })).status).toBe(200);
  const download = await fetch(`${base}/spend/2031-03-01`);
  expect(await download.text()).toBe('{"user_id":"9007199254740993","payments":2,"spend":"0.30"}\n');
});

test.each(["GET", "POST"])("%s of a day that does not exist is refused", async (method) => {
  const response = await fetch(`${base}/spend/2031-02-30`, { method });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining("2031-02-30")]);
});
