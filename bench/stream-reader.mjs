// One reader of bench/stream.ts. It is plain JavaScript on the built package, so no compiler shares its heap.

const url = process.env.TYPED_HQL_TEST_URL;
const [, host, port, username, password] = /\/\/([^:]+):(\d+).*user=([^;]*);password=([^;]*)/.exec(url);
const HQL = "SELECT id, city, name, amount, score, status FROM stream_bench.orders";
/** The most that Hive sends at once. hive-driver's default of 100 would be unfair to it. */
const BATCH_ROWS = 10_000;

async function typedHql() {
  const { from, pick, t, table } = await import("../dist/index.js");
  const { connect } = await import("../dist/client.js");
  const columns = {
    id: t.bigint,
    city: t.int,
    name: t.string,
    amount: t.decimal(12, 2),
    score: t.double,
    status: t.string,
  };
  const query = from(table("stream_bench.orders", { columns }).as("o")).select(({ o }) =>
    pick(o, ...Object.keys(columns)),
  );
  const hive = await connect({ url });
  return async () => {
    let rows = 0;
    for await (const row of hive.stream(query)) if (row.id !== null) rows++;
    return rows;
  };
}

async function hiveDriver() {
  const { default: driver } = await import("hive-driver");
  const { TCLIService, TCLIService_types: types } = driver.thrift;
  const client = new driver.HiveClient(TCLIService, types);
  await client.connect(
    { host, port: Number(port) },
    new driver.connections.TcpConnection(),
    new driver.auth.PlainTcpAuthentication({ username, password }),
  );
  const session = await client.openSession({ client_protocol: types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V8 });
  const utils = new driver.HiveUtils(types);
  return async () => {
    const operation = await session.executeStatement(HQL, { runAsync: true });
    await utils.waitUntilReady(operation, false);
    operation.setMaxRows(BATCH_ROWS);
    let rows = 0;
    do {
      await operation.fetch();
      for (const row of utils.getResult(operation).getValue()) if (row.id !== null) rows++;
      operation.flush();
    } while (operation.hasMoreRows());
    await operation.close();
    return rows;
  };
}

/** Asks for batch after batch and decodes no value: as fast as the server can go. */
async function bareLoop() {
  const { createJiti } = await import("jiti");
  const load = (name) => createJiti(import.meta.url).import(`../src/client/${name}.ts`);
  const [{ locator }, { openSession }, { Operation }, { batchSize }] = [
    await load("discovery"),
    await load("session"),
    await load("operation"),
    await load("decode/wire"),
  ];
  const { signal } = new AbortController();
  const session = await openSession(await locator({ url })(signal), signal);
  return async () => {
    const operation = new Operation(session, HQL, { signal });
    await operation.finished();
    let rows = 0;
    for await (const batch of operation.batches()) rows += batchSize(batch).rows;
    await operation.close();
    return rows;
  };
}

const read = await { "typed-hql": typedHql, "hive-driver": hiveDriver, "bare fetch loop": bareLoop }[process.argv[2]]();
const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
const rows = await read();
const { user, system } = process.cpuUsage(cpuBefore);
const rounded = (value) => Number(value.toFixed(2));
const measure = {
  rows,
  seconds: rounded((performance.now() - start) / 1000),
  cpuSeconds: rounded((user + system) / 1e6),
  peakRssMb: Math.round(process.resourceUsage().maxRSS / 1024),
};
process.stdout.write(JSON.stringify(measure), () => process.exit());
