import { randomInt } from "node:crypto";
import { HqlError } from "../schema/error.js";
import type { ConnectOptions } from "./options.js";
import { type Target, targetsOf } from "./target.js";
import { type Registration, registeredServers } from "./transport/zookeeper.js";
import { type HiveUrl, parseUrl } from "./url.js";

const ZOOKEEPER_PORT = 2181;

/** Gives the servers to try for a new session, in order. */
export type Locate = (signal: AbortSignal) => Promise<readonly Target[]>;

/** The URL for one registered server. What the user's URL says wins over what the server published. */
function registeredUrl(url: HiveUrl, { name, data }: Registration): HiveUrl {
  const published = (key: string): string | undefined =>
    data
      .split(";")
      .find((pair) => pair.startsWith(`hive.server2.${key}=`))
      ?.split("=")[1];
  const authentication = published("authentication")?.toLowerCase();
  const defaults: Readonly<Record<string, string | undefined>> = {
    transportMode: published("transport.mode"),
    httpPath: published("thrift.http.path"),
    ssl: published("use.SSL"),
    auth: authentication === "nosasl" && url.parameter("principal") === undefined ? authentication : undefined,
    principal: authentication === "kerberos" ? published("authentication.kerberos.principal") : undefined,
  };
  const { hosts } = parseUrl(`hive2://${name.slice("serverUri=".length).split(";")[0]}`);
  return { ...url, hosts, parameter: (key) => url.parameter(key) ?? defaults[key] };
}

/** Checks the URL and the options at once; ZooKeeper, if the URL names it, is asked anew for each session. */
export function locator(options: ConnectOptions): Locate {
  const url = parseUrl(options?.url);
  const mode = url.parameter("serviceDiscoveryMode")?.toLowerCase() ?? "none";
  const targets = targetsOf(url, options);
  if (mode === "none") return async () => targets;
  if (mode !== "zookeeper")
    throw new HqlError("The URL's serviceDiscoveryMode must be zooKeeper. Or list the servers as its hosts.");
  const ensemble = url.hosts.map(({ host, port }) => ({ host, port: port ?? ZOOKEEPER_PORT }));
  const namespace = url.parameter("zooKeeperNamespace") ?? "hiveserver2";
  return async (signal) => {
    const servers = await registeredServers(ensemble, namespace, (targets[0] as Target).connectTimeout, signal);
    // Starting anywhere spreads the sessions over the servers.
    const first = randomInt(servers.length);
    return [...servers.slice(first), ...servers.slice(0, first)].flatMap((each) =>
      targetsOf(registeredUrl(url, each), options),
    );
  };
}
