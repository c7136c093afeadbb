import { HiveError } from "../errors.js";
import { redact, type Target } from "../target.js";
import { addressText } from "../url.js";

/** Carries one Thrift call at a time. */
export interface Transport {
  /** False once the connection is known to be gone. */
  readonly alive: boolean;
  /** Connects and logs in. */
  open(): Promise<void>;
  exchange(request: Buffer): Promise<Buffer>;
  /** Fails the call in flight, and every later one, with `reason`. */
  destroy(reason: Error): void;
}

/** What to try when something listens on the port but does not answer as expected. */
export function mismatchAdvice(target: Target): string {
  const tls = target.tls === undefined ? "add ;ssl=true if it uses TLS" : "drop ssl=true if it has no TLS";
  if (target.http !== undefined) return `Check the port; drop transportMode=http if the server is binary; ${tls}.`;
  const auth =
    target.auth === "nosasl"
      ? "drop auth=noSasl unless the server's authentication is NOSASL"
      : "add ;auth=noSasl if the server's authentication is NOSASL";
  return `Check the port; ${auth}; add ;transportMode=http if it serves HTTP; ${tls}.`;
}

export function loginRefused(target: Target, serverSaid: string): HiveError {
  let advice = "Check the user and the password.";
  if (target.auth === "kerberos")
    advice = "Check the ticket (klist), the principal, and that the server uses Kerberos.";
  else if (/mechanism/i.test(serverSaid))
    advice = "If the server uses Kerberos, add ;principal=hive/_HOST@REALM to the URL.";
  else if (target.password === undefined) advice = "Give a user and a password.";
  const message = `${addressText(target)} refused the login: ${redact(serverSaid, target)}. ${advice}`;
  return new HiveError("authentication", message);
}

/** Explains a socket's failure. `established` says whether the server had answered on this connection before. */
export function networkError(target: Target, error: NodeJS.ErrnoException, established: boolean): HiveError {
  const address = addressText(target);
  const code = error.code ?? "";
  const reason = code.startsWith("ERR_SSL") || code === "EPROTO" ? code : error.message || code;
  let message = `${address} did not complete the handshake (${reason}). ${mismatchAdvice(target)}`;
  if (established) {
    message = `Lost the connection to ${address} (${reason}). The server may have stopped or restarted.`;
  } else if (/CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/.test(code)) {
    message =
      `The TLS certificate of ${address} is not trusted (${reason}). Connect by a name that the certificate lists, ` +
      "and give its authority as tls: { ca } or ;sslTrustStore=ca.pem.";
  } else if (error.syscall === "connect" || error.syscall === "getaddrinfo" || error instanceof AggregateError) {
    message = `Cannot connect to ${address} (${code}). Check the host and port, and that the server is running.`;
  }
  return new HiveError("connection", message, { cause: error });
}
