import { HiveError, messageOf } from "../errors.js";
import type { Target } from "../target.js";
import { addressText } from "../url.js";
import type { Mechanism } from "./sasl.js";

/** The part of the optional `kerberos` package that is used. Tokens are base64. */
interface KerberosPackage {
  readonly GSS_MECH_OID_KRB5: number;
  initializeClient(service: string, options: { mechOID: number }): Promise<KerberosClient>;
}

interface KerberosClient {
  readonly contextComplete: boolean;
  readonly username: string;
  step(challenge: string): Promise<string | null>;
  unwrap(challenge: string): Promise<string>;
  wrap(challenge: string, options: { user: string }): Promise<string>;
}

/** A variable, so that neither the compiler nor a bundler looks for the package. */
const PACKAGE_NAME = "kerberos";
/** The bit by which a server offers to go on with no SASL security layer (RFC 4752). */
const NO_SECURITY_LAYER = 1;

async function loadPackage(): Promise<KerberosPackage> {
  try {
    return ((await import(PACKAGE_NAME)) as { default: KerberosPackage }).default;
  } catch (cause) {
    throw new HiveError("authentication", "Kerberos needs an optional package. Run `npm install kerberos@2`.", {
      cause,
    });
  }
}

async function explained<T>(target: Target, step: Promise<T>): Promise<T> {
  try {
    return await step;
  } catch (cause) {
    const advice = "Get a ticket with kinit, and check the principal in the URL.";
    throw new HiveError(
      "authentication",
      `Kerberos failed for ${addressText(target)}: ${messageOf(cause)}. ${advice}`,
      { cause },
    );
  }
}

async function startClient(target: Target): Promise<KerberosClient> {
  const kerberos = await loadPackage();
  const [, service, host = "_HOST"] = /^([^/@]*)(?:\/([^@]*))?/.exec(target.principal ?? "") ?? [];
  const separator = process.platform === "win32" ? "/" : "@";
  const name = `${service}${separator}${host === "_HOST" ? target.host : host}`;
  return explained(target, kerberos.initializeClient(name, { mechOID: kerberos.GSS_MECH_OID_KRB5 }));
}

export async function kerberosMechanism(target: Target): Promise<Mechanism> {
  const client = await startClient(target);
  const respond = async (challenge: string): Promise<string | null> => {
    if (!client.contextComplete) return explained(target, client.step(challenge));
    const offer = await explained(target, client.unwrap(challenge));
    if ((Buffer.from(offer, "base64").readUInt8(0) & NO_SECURITY_LAYER) === 0) {
      throw new HiveError(
        "authentication",
        `${addressText(target)} insists on SASL integrity or privacy (hive.server2.thrift.sasl.qop), ` +
          "which typed-hql lacks. Use the server's HTTP transport, or TLS with qop=auth.",
      );
    }
    return explained(target, client.wrap(offer, { user: client.username }));
  };
  return {
    name: "GSSAPI",
    respond: async (challenge) => Buffer.from((await respond(challenge.toString("base64"))) ?? "", "base64"),
  };
}

/** The Authorization header for one HTTP request; a server refuses a token that it has seen before. */
export async function negotiateHeader(target: Target): Promise<string> {
  const client = await startClient(target);
  return `Negotiate ${await explained(target, client.step(""))}`;
}
