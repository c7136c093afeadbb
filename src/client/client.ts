import { Calls } from "./calls.js";
import { locator } from "./discovery.js";
import type { CallOptions, ConnectOptions } from "./options.js";
import { SessionPool } from "./pool.js";
import { isSpark, type ServerInfo } from "./session.js";
import { callSettings } from "./settings.js";
import { collect, type Result } from "./statement.js";
import { checkCount } from "./waiting.js";

type DialectName = "hive2" | "hive3" | "hive4" | "spark";

export interface HiveClient {
  readonly dialect: DialectName;
  readonly server: ServerInfo;
  execute(hql: string, options?: CallOptions): Promise<Result>;
  close(): Promise<void>;
}

function dialectOf(server: ServerInfo): DialectName {
  if (isSpark(server)) return "spark";
  const major = Number.parseInt(server.version, 10);
  if (major <= 2) return "hive2";
  return major >= 4 ? "hive4" : "hive3";
}

export async function connect(options: ConnectOptions): Promise<HiveClient> {
  const pool = new SessionPool(locator(options), checkCount(options.maxSessions ?? 8, "maxSessions"));
  const calls = new Calls(pool, options.timeout);
  const server = await calls.run({}, async ({ lease }) => lease.session.server);
  return {
    dialect: dialectOf(server),
    server,
    execute: (text, callOptions = {}) =>
      calls.run(callOptions, async (call) => {
        const hql = text.trimEnd().replace(/;$/, "");
        const result = await collect(call, { hql, settings: callSettings(callOptions.settings) });
        pool.remember(hql, call.lease);
        return result;
      }),
    close: () => calls.close(),
  };
}
