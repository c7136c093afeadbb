import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { HiveError } from "../errors.js";
import type { Target } from "../target.js";
import { addressText } from "../url.js";
import { negotiateHeader } from "./kerberos.js";
import { loginPassword } from "./sasl.js";
import { loginRefused, networkError, type Transport } from "./transport.js";

/** Below the idle limit of servers and proxies, so that a request is not sent on a socket they are closing. */
const IDLE_SOCKET_LIFETIME = 4000;

/** The HTTP transport: one POST for each call. */
export class HttpTransport implements Transport {
  readonly #target: Target;
  readonly #agent: http.Agent;
  /** They spare the server a login on each call, and keep a load balancer on the server that holds the session. */
  readonly #cookies: Map<string, string>;
  #established = false;
  #failure: Error | undefined;

  constructor(target: Target, sibling?: HttpTransport) {
    const options = { keepAlive: true, noDelay: true, timeout: IDLE_SOCKET_LIFETIME };
    this.#target = target;
    this.#agent = target.tls === undefined ? new http.Agent(options) : new https.Agent({ ...options, ...target.tls });
    this.#cookies = sibling === undefined ? new Map() : sibling.#cookies;
  }

  get alive(): boolean {
    return this.#failure === undefined;
  }

  async open(): Promise<void> {}

  async exchange(request: Buffer): Promise<Buffer> {
    const target = this.#target;
    const headers = {
      "content-type": "application/x-thrift",
      "x-xsrf-header": "true",
      authorization: await this.#authorization(),
      ...(this.#cookies.size === 0 ? {} : { cookie: [...this.#cookies.values()].join("; ") }),
      ...target.http?.headers,
    };
    const { response, body } = await this.#post(request, headers).catch((error: Error) => {
      throw this.#failure ?? networkError(target, error, this.#established);
    });
    const status = `HTTP ${response.statusCode}`;
    if (response.statusCode === 401 || response.statusCode === 403) throw loginRefused(target, status);
    if (response.statusCode !== 200) {
      const advice = "Check httpPath in the URL, and any proxy on the way.";
      throw new HiveError("connection", `${addressText(target)} answered ${status} at ${target.http?.path}. ${advice}`);
    }
    for (const cookie of response.headers["set-cookie"] ?? []) {
      const [pair = ""] = cookie.split(";");
      this.#cookies.set(pair.slice(0, pair.indexOf("=")), pair);
    }
    this.#established = true;
    return body;
  }

  destroy(reason: Error): void {
    this.#failure ??= reason;
    this.#agent.destroy();
  }

  async #authorization(): Promise<string> {
    const target = this.#target;
    if (target.auth === "kerberos") return negotiateHeader(target);
    return `Basic ${Buffer.from(`${target.user}:${loginPassword(target)}`).toString("base64")}`;
  }

  async #post(
    request: Buffer,
    headers: http.OutgoingHttpHeaders,
  ): Promise<{ response: http.IncomingMessage; body: Buffer }> {
    if (this.#failure !== undefined) throw this.#failure;
    const { host, port, tls } = this.#target;
    const options = { host, port, path: this.#target.http?.path, method: "POST", agent: this.#agent, headers };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      (tls === undefined ? http : https).request(options, resolve).on("error", reject).end(request);
    });
    return { response, body: await buffer(response) };
  }
}
