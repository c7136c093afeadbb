import { HqlError } from "../schema/error.js";

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface HiveUrl {
  readonly hosts: readonly { readonly host: string; readonly port: number | undefined }[];
  readonly database: string | undefined;
  readonly parameters: ReadonlyMap<string, string>;
  readonly settings: ReadonlyMap<string, string>;
  readonly variables: ReadonlyMap<string, string>;
  /** A parameter in any letter case. */
  parameter(name: string): string | undefined;
}

const URL_PARTS = /^(?:jdbc:)?hive2?:\/\/([^/;?#]*)(?:\/([^;?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is;
const HOST = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;

/** Older URLs choose the transport among the settings. */
const OLD_NAMES = { "hive.server2.transport.mode": "transportMode", "hive.server2.thrift.http.path": "httpPath" };

// No message quotes the URL: any part of a malformed one may be a password.
function malformed(problem: string): HqlError {
  return new HqlError(
    `The URL ${problem}. Write it as jdbc:hive2://host:10000/database;name=value, ` +
      "and percent-encode any of % ; ? # / @ in a password, or pass the password apart.",
  );
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw malformed("has a % that starts no escape");
  }
}

function pairs(text = ""): Map<string, string> {
  const found = new Map<string, string>();
  for (const pair of text.split(";")) {
    if (pair.trim() === "") continue;
    const equals = pair.indexOf("=");
    if (equals < 1) throw malformed("has a parameter that is not name=value");
    found.set(decode(pair.slice(0, equals).trim()), decode(pair.slice(equals + 1)));
  }
  return found;
}

function parseHost(text: string): HiveUrl["hosts"][number] {
  const [, ipv6, name, digits] = HOST.exec(text.trim()) ?? [];
  const host = ipv6 ?? name;
  if (host === undefined) throw malformed("has no valid host and port");
  const port = digits === undefined ? undefined : Number(digits);
  if (port === 0 || (port ?? 0) > 65_535) throw malformed("has a port outside 1 to 65535");
  return { host, port };
}

export function parseUrl(url: unknown): HiveUrl {
  if (typeof url !== "string" || url.trim() === "") throw malformed("is missing");
  const [, authority, database, parameterText, settingText, variableText] = URL_PARTS.exec(url.trim()) ?? [];
  if (authority === undefined) throw malformed("does not start with jdbc:hive2://");
  if (database?.includes("@")) throw malformed("has an @ in its database name");
  const parameters = pairs(parameterText);
  const settings = pairs(settingText);
  for (const [old, name] of Object.entries(OLD_NAMES)) {
    const value = settings.get(old);
    if (value !== undefined) parameters.set(name, value);
    settings.delete(old);
  }
  const at = authority.lastIndexOf("@");
  if (at >= 0) {
    const [user = "", ...password] = authority.slice(0, at).split(":");
    parameters.set("user", decode(user));
    if (password.length > 0) parameters.set("password", decode(password.join(":")));
  }
  const folded = new Map([...parameters].map(([name, value]) => [name.toLowerCase(), value]));
  const hosts = authority.slice(at + 1).split(",");
  return {
    hosts: hosts.map(parseHost),
    database: database ? decode(database) : undefined,
    parameters,
    settings,
    variables: pairs(variableText),
    parameter: (name) => folded.get(name.toLowerCase()),
  };
}

/** `host:port`, the only part of a URL that an error repeats. */
export function addressText({ host, port }: Address): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}
