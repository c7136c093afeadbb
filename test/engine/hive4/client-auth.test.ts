// Each transport and login against a real HiveServer2 of its own.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { from, pick, t, table } from "typed-hql";
import { type ConnectOptions, connect } from "typed-hql/client";
import { type LocalServer, startLocalServer } from "typed-hql/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const WRONG = "not-the-password";
const folder = mkdtempSync(join(tmpdir(), "typed-hql-tls-"));
const [keyStore, authority] = [join(folder, "server.p12"), join(folder, "ca.pem")];
const TLS = {
  "hive.server2.use.SSL": true,
  "hive.server2.keystore.path": keyStore,
  "hive.server2.keystore.password": "changeit",
};

beforeAll(() => {
  const keytool = (...args) =>
    execFileSync("keytool", [...args, "-keystore", keyStore, "-storepass", "changeit", "-alias", "hive"], {
      stdio: "pipe",
    });
  keytool("-genkeypair", "-keyalg", "RSA", "-dname", "CN=typed-hql test", "-ext", "SAN=ip:127.0.0.1");
  keytool("-exportcert", "-rfc", "-file", authority);
});
afterAll(() => rmSync(folder, { recursive: true }));

const failure = (options) =>
  connect(options).then(
    () => expect.unreachable(),
    (error) => error,
  );

async function whoAmI(options) {
  const hive = await connect(options);
  const { rows } = await hive.execute("SELECT logged_in_user() AS name").finally(hive.close);
  return rows[0].name;
}

/** A directory that answers every LDAP bind: success with this password, else invalidCredentials. */
function directory(password) {
  return net.createServer((socket) =>
    socket
      .on("error", () => {})
      .on("data", (request) => {
        const [, , , , messageId, operation] = request;
        const result = request.includes(password) ? 0 : 49;
        if (operation === 0x60)
          socket.write(Buffer.from([0x30, 12, 2, 1, messageId, 0x61, 7, 10, 1, result, 4, 0, 4, 0]));
      }),
  );
}

/** Kills the server after the first of 300,000 rows, and gives what the reader is told. */
async function killMidFetch(server, options) {
  const hive = await connect(options);
  await hive.execute("CREATE VIEW numbers AS SELECT posexplode(split(space(299999), ' ')) AS (n, blank)");
  const numbers = table("numbers", { columns: { n: t.int } });
  const rows = hive.stream(from(numbers).select(({ numbers }) => pick(numbers, "n")));
  await rows.next();
  await server.stop();
  try {
    for await (const row of rows) expect(row.n).toBeLessThan(299_999);
  } catch (error) {
    return error;
  } finally {
    await hive.close();
  }
}

const LOST = { kind: "connection", message: expect.stringContaining("Lost the connection") };

describe("LDAP over TLS, binary", () => {
  const login = { user: "ann", password: "pass word;1" };
  const ldap = directory(login.password);
  let server: LocalServer;
  let url: string;
  beforeAll(async () => {
    await once(ldap.listen(0, "127.0.0.1"), "listening");
    const ldapUrl = `ldap://127.0.0.1:${ldap.address().port}`;
    server = await startLocalServer({
      settings: { ...TLS, "hive.server2.authentication": "LDAP", "hive.server2.authentication.ldap.url": ldapUrl },
    });
    url = `jdbc:hive2://127.0.0.1:${server.port}/;auth=ldap;ssl=true;sslTrustStore=${authority}`;
  });
  afterAll(async () => {
    await server.stop();
    ldap.close();
  });

  test("logs in", async () => {
    expect(await whoAmI({ url, ...login })).toBe("ann");
  });

  test("refuses a wrong password", async () => {
    const error = await failure({ url, user: "ann", password: WRONG });
    expect(error).toMatchObject({
      kind: "authentication",
      message: expect.stringContaining("Check the user and the password"),
    });
    expect(inspect(error, { depth: null })).not.toContain(WRONG);
  });

  test("refuses an untrusted certificate, and a trusted one under another name", async () => {
    expect((await failure({ url: server.url })).message).toMatch(/certificate of .* is not trusted \(self-signed/);
    expect((await failure({ url, ...login, tls: { servername: "other.invalid" } })).message).toMatch(
      /not trusted \(Hostname/,
    );
  });

  test("says to add ssl=true when it is missing", async () => {
    expect((await failure({ url: `jdbc:hive2://127.0.0.1:${server.port}` })).message).toContain("add ;ssl=true");
  });

  test("says to drop auth=noSasl", async () => {
    expect((await failure({ url, auth: "nosasl" })).message).toMatch(/drop auth=noSasl/i);
  });

  test("reports a server killed mid-fetch", async () => {
    expect(await killMidFetch(server, { url, ...login })).toMatchObject(LOST);
  });
});

describe("a password over HTTPS", () => {
  let server: LocalServer;
  let options: ConnectOptions;
  beforeAll(async () => {
    server = await startLocalServer({ settings: { ...TLS, "hive.server2.transport.mode": "http" } });
    options = { url: server.url, tls: { ca: readFileSync(authority) } };
  });
  afterAll(() => server.stop());

  test("logs in", async () => {
    expect(await whoAmI(options)).toBe("tester");
  });

  test("refuses a wrong password", async () => {
    expect(await failure({ ...options, password: WRONG })).toMatchObject({ kind: "authentication" });
  });

  test("refuses an untrusted certificate", async () => {
    expect((await failure({ url: server.url })).message).toContain("is not trusted");
  });

  test("says to add transportMode=http when it is missing", async () => {
    const url = server.url.replace("transportMode=http", "");
    expect((await failure({ ...options, url })).message).toContain("add ;transportMode=http");
  });

  test("reports a server killed mid-fetch", async () => {
    expect(await killMidFetch(server, options)).toMatchObject(LOST);
  });
});

describe("NOSASL", () => {
  let server: LocalServer;
  beforeAll(async () => {
    server = await startLocalServer({ settings: { "hive.server2.authentication": "NOSASL" } });
  });
  afterAll(() => server.stop());

  test("opens a session as the given user", async () => {
    expect(await whoAmI({ url: server.url, user: "bob" })).toBe("bob");
  });

  test("says to add auth=noSasl when it is missing", async () => {
    expect((await failure({ url: server.url, auth: "plain", connectTimeout: 1000 })).message).toContain(
      "add ;auth=noSasl",
    );
  });

  test("says to drop ssl=true", async () => {
    expect((await failure({ url: server.url, tls: true, connectTimeout: 1000 })).message).toContain("drop ssl=true");
  });

  test("reports a server killed mid-fetch", async () => {
    expect(await killMidFetch(server, { url: server.url })).toMatchObject(LOST);
  });
});
