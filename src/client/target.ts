import { readFileSync } from "node:fs";
import type { ConnectionOptions } from "node:tls";
import { HqlError } from "../schema/error.js";
import { messageOf } from "./errors.js";
import type { AuthMode, ConnectOptions } from "./options.js";
import type { Address, HiveUrl } from "./url.js";
import { checkCount } from "./waiting.js";

/** Everything needed to open a session, from the URL and the options together. */
export interface Target extends Address {
  readonly auth: AuthMode;
  readonly user: string;
  readonly password: string | undefined;
  /** The server's Kerberos principal. */
  readonly principal: string | undefined;
  readonly tls: ConnectionOptions | undefined;
  readonly http: { readonly path: string; readonly headers: Readonly<Record<string, string>> } | undefined;
  /** What OpenSession takes: the database, settings and variables. */
  readonly configuration: ReadonlyMap<string, string>;
  readonly connectTimeout: number;
  readonly replyTimeout: number;
}

const AUTH_MODES: ReadonlyMap<string, AuthMode> = new Map([
  ["plain", "plain"],
  ["none", "plain"],
  ["ldap", "ldap"],
  ["nosasl", "nosasl"],
  ["kerberos", "kerberos"],
]);

function authMode(url: HiveUrl, options: ConnectOptions): AuthMode {
  const named = options.auth ?? url.parameter("auth") ?? (url.parameter("principal") ? "kerberos" : "plain");
  const mode = AUTH_MODES.get(named.toLowerCase());
  if (mode === undefined) throw new HqlError("auth must be plain, ldap, noSasl or kerberos.");
  return mode;
}

function choice(url: HiveUrl, name: string, values: readonly [string, string]): string {
  const value = url.parameter(name)?.toLowerCase() ?? values[0];
  if (values.includes(value)) return value;
  throw new HqlError(`The URL's ${name} must be ${values.join(" or ")}.`);
}

function readTrustStore(path: string): string {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new HqlError(`Cannot read the URL's sslTrustStore: ${messageOf(error)}`);
  }
  if (text.includes("-----BEGIN CERTIFICATE-----")) return text;
  throw new HqlError(
    `The sslTrustStore ${path} is not a PEM file, and Node cannot read a Java key store. ` +
      "Convert it with `keytool -list -rfc -keystore STORE > ca.pem`, and name ca.pem in the URL.",
  );
}

function tlsOptions(url: HiveUrl, options: ConnectOptions): ConnectionOptions | undefined {
  if (choice(url, "ssl", ["false", "true"]) === "false" && !options.tls) return undefined;
  const given = typeof options.tls === "object" ? options.tls : {};
  const store = url.parameter("sslTrustStore");
  return store === undefined || given.ca !== undefined ? given : { ...given, ca: readTrustStore(store) };
}

function httpOptions(url: HiveUrl): Target["http"] {
  if (choice(url, "transportMode", ["binary", "http"]) === "binary") return undefined;
  const path = (url.parameter("httpPath") ?? "cliservice").replace(/^\/*/, "/");
  const prefix = "http.header.";
  const headers = [...url.parameters].filter(([name]) => name.startsWith(prefix));
  return { path, headers: Object.fromEntries(headers.map(([name, value]) => [name.slice(prefix.length), value])) };
}

function sessionConfiguration(url: HiveUrl): Map<string, string> {
  const configuration = new Map<string, string>();
  for (const [key, value] of url.settings) configuration.set(`set:hiveconf:${key}`, value);
  for (const [name, value] of url.variables) configuration.set(`set:hivevar:${name}`, value);
  if (url.database !== undefined) configuration.set("use:database", url.database);
  const proxyUser = url.parameter("hive.server2.proxy.user");
  if (proxyUser !== undefined) configuration.set("hive.server2.proxy.user", proxyUser);
  return configuration;
}

/** One target for each host in the URL, to be tried in order. */
export function targetsOf(url: HiveUrl, options: ConnectOptions): Target[] {
  const auth = authMode(url, options);
  const password = (options.password ?? url.parameter("password")) || undefined;
  const principal = url.parameter("principal");
  if (auth === "ldap" && password === undefined) throw new HqlError("LDAP needs a user and a password.");
  if (auth === "kerberos" && principal === undefined) {
    throw new HqlError("Kerberos needs the server's principal. Add ;principal=hive/_HOST@REALM to the URL.");
  }
  const shared = {
    auth,
    user: (options.user ?? url.parameter("user")) || "anonymous",
    password,
    principal,
    tls: tlsOptions(url, options),
    http: httpOptions(url),
    configuration: sessionConfiguration(url),
    connectTimeout: checkCount(options.connectTimeout ?? 15_000, "connectTimeout"),
    replyTimeout: checkCount(options.replyTimeout ?? 600_000, "replyTimeout"),
  };
  const defaultPort = shared.http === undefined ? 10_000 : 10_001;
  return url.hosts.map(({ host, port }) => ({ ...shared, host, port: port ?? defaultPort }));
}

/** Takes the password out of text that came from the server. A short one goes only where it stands as a word. */
export function redact(text: string, { user, password }: Target): string {
  if (password === undefined) return text;
  const withoutHeader = text.replaceAll(Buffer.from(`${user}:${password}`).toString("base64"), "***");
  if (password.length >= 8) return withoutHeader.replaceAll(password, "***");
  const literal = password.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return withoutHeader.replace(new RegExp(`(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])`, "g"), "***");
}
