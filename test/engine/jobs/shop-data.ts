// Seeded rows for the example warehouse around a leap day, with NULLs, repeats and days that hold nothing.

export const DAY = "2032-03-01";
export const YESTERDAY = "2032-02-29";

let seed = 20320301;
const random = (below: number) => {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
};
const oneOf = <T>(...items: T[]): T => items[random(items.length)] as T;
const times = <T>(count: number, make: (i: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));
const someUser = () => oneOf(null, null, 1n, 1n, BigInt(2 + random(6)), BigInt(2 + random(6)));
const someSku = () => BigInt(1 + random(9));

export const money = (cents: bigint) => {
  const digits = String(cents < 0n ? -cents : cents).padStart(3, "0");
  return `${cents < 0n ? "-" : ""}${digits.slice(0, -2)}.${digits.slice(-2)}`;
};
export const cents = (text: string | null) => BigInt((text ?? "0").replace(".", ""));
const someMoney = (below: number) => money(BigInt(random(below)));

// The first and the last fall just outside the thirty days, and 2032-02-23 just outside the week.
const DAYS = ["2032-01-31", "2032-02-01", "2032-02-23", "2032-02-24", YESTERDAY, DAY, "2032-03-02"];

export const regions = [
  { region_id: 1, region_name: "north", country: "NO" },
  { region_id: 2, region_name: "at sea", country: null },
];
export const categories = [1, 2].map((category_id) => ({ category_id, category_name: `category ${category_id}` }));
export const blockedVisitors = ["v1", "v1", null].map((visitor_id) => ({ visitor_id, reason: "abuse" }));

export const segments = ["2032-02-10", YESTERDAY, "2032-03-02"].flatMap((snapshot, age) =>
  times(5, (i) => ({ user_id: BigInt(i + 1), segment: `segment ${(i + age) % 3}`, snapshot })),
);

export const snapshots = ["2032-02-28", YESTERDAY, DAY].flatMap((dt) =>
  times(6, (i) => ({
    sku_id: BigInt(i + 1),
    title: `title ${i} of ${dt}`,
    category_id: oneOf(null, 1, 2, 3),
    brand: oneOf(null, "acme", "o'neil"),
    list_price: someMoney(9000),
    first_seen: "2031-12-24",
    last_changed: "2032-01-02",
    dt,
  })),
);

export const skuChanges = times(16, (i) => ({
  change_seq: BigInt((i * 7) % 16),
  sku_id: BigInt(3 + random(7)),
  op: oneOf("I", "U", "U", "D"),
  title: oneOf(null, `new ${i}`),
  category_id: oneOf(null, 1, 2, 3),
  brand: oneOf(null, "acme", "bolt"),
  list_price: oneOf(null, someMoney(9000)),
  dt: oneOf(DAY, DAY, DAY, YESTERDAY),
}));

export const rawLines = times(70, (i) => ({
  line_id: BigInt(random(30)),
  load_seq: BigInt((i * 11) % 70),
  order_id: BigInt(random(12)),
  user_id: someUser(),
  sku_id: someSku(),
  region_id: oneOf(null, 1, 2, 3),
  qty: 1 + random(5),
  unit_price: money(BigInt(500 + random(9000))),
  discount: oneOf(null, someMoney(500)),
  status: oneOf("placed", "paid", "cancelled"),
  ordered_at: `${DAY} 10:${10 + random(50)}:00`,
  dt: oneOf(DAY, DAY, DAY, YESTERDAY),
}));

export const orderLines = times(60, (i) => ({
  line_id: BigInt(100 + i),
  order_id: BigInt(random(20)),
  user_id: someUser(),
  sku_id: someSku(),
  brand: oneOf(null, "acme", "bolt"),
  category_name: oneOf("category 1", "unknown"),
  region_name: "north",
  country: oneOf(null, "NO", "SE"),
  qty: 1,
  net_amount: someMoney(50000),
  ordered_at: `${YESTERDAY} 23:59:59.5`,
  dt: oneOf(...DAYS),
}));

export const payments = times(30, (i) => ({
  payment_id: BigInt(i),
  order_id: BigInt(random(20)),
  user_id: oneOf(someUser(), 20n),
  amount: someMoney(9000),
  succeeded: random(3) > 0,
  dt: oneOf(...DAYS),
}));

export const refunds = times(12, (i) => ({
  refund_id: BigInt(i),
  line_id: BigInt(random(30)),
  user_id: oneOf(someUser(), 21n),
  amount: someMoney(9000),
  dt: oneOf(...DAYS),
}));

const PAYLOADS = [
  null,
  "not json",
  "{}",
  '{"items":[]}',
  '{"coupon":"A1"}',
  '{"items":[{"sku":4,"qty":1}]}',
  '{"coupon":"X9","items":[{"sku":7,"qty":2},{"qty":3,"sku":9007199254740991},{"sku":7,"qty":2}]}',
];

export const events = times(500, (i) => {
  const [site, month, day, hour] = oneOf<[string, number, number, number]>(
    ["shop", 3, 1, 5],
    ["shop", 3, 1, 5],
    ["shop", 3, 1, 6],
    ["app", 3, 1, 5],
    ["shop", 2, 29, 5],
  );
  return {
    event_id: `e${String((i * 37) % 500).padStart(3, "0")}`,
    visitor_id: `v${random(40)}`,
    user_id: someUser(),
    event_type: oneOf("view", "view", "search", "cart", "checkout"),
    // Some pauses are exactly half an hour, and some one second more.
    ts: BigInt(Date.UTC(2032, month - 1, day, hour) / 1000 + oneOf(0, 0, 1800, 1801, 3599)),
    url: `/page/${i}?q='${i}'`,
    sku_id: oneOf(null, someSku(), someSku()),
    status_code: oneOf(200, 200, 200, 399, 400, 503),
    device: oneOf(null, { os: oneOf(null, "iOS", "Linux"), browser: "b", is_bot: oneOf(null, false, true) }),
    params: oneOf<Map<string, string> | null>(
      null,
      new Map(),
      new Map([["q", oneOf("  ", "", " Red Shoes ", "hat")]]),
      new Map([
        [oneOf("cmp_id", "cmpXid", "cmp_"), oneOf("1", "2")],
        ["q", "Socks"],
      ]),
    ),
    shown_skus: oneOf<bigint[] | null>(null, [], [3n], [5n, 2n, 5n]),
    payload: oneOf(...PAYLOADS),
    site,
    year: 2032,
    month,
    day,
    hour,
  };
});
