import net from "node:net";
import tls from "node:tls";
import { HiveError } from "../errors.js";
import type { Target } from "../target.js";
import { addressText } from "../url.js";
import { bareMessage, ForeignReply, frame, isSaslStatus, saslStep, withLength } from "./delimiters.js";
import { type Delimiter, Inbox } from "./inbox.js";
import { kerberosMechanism } from "./kerberos.js";
import { plainMechanism } from "./sasl.js";
import { loginRefused, mismatchAdvice, networkError, type Transport } from "./transport.js";

const SASL = { start: 1, ok: 2, complete: 5 } as const;
const KEEP_ALIVE_DELAY = 30_000;

/** The binary transport: framed after a SASL handshake, or bare under NOSASL. */
export class SocketTransport implements Transport {
  readonly #target: Target;
  readonly #socket: net.Socket;
  readonly #inbox = new Inbox();
  #established = false;
  #failure: Error | undefined;
  #wake: (() => void) | undefined;

  constructor(target: Target) {
    const { host, port } = target;
    this.#target = target;
    this.#socket =
      target.tls === undefined
        ? net.connect({ host, port })
        : tls.connect({ host, port, ...(net.isIP(host) ? {} : { servername: host }), ...target.tls });
    // Each call's timer keeps the process alive, so an idle client never does.
    this.#socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_DELAY).unref();
    this.#socket.on("data", (chunk) => {
      this.#inbox.add(chunk);
      this.#wake?.();
    });
    const fail = (error: Error): void => this.destroy(networkError(target, error, this.#established));
    this.#socket.on("error", fail).on("end", () => fail(new Error("closed by the server")));
  }

  get alive(): boolean {
    return this.#failure === undefined;
  }

  async open(): Promise<void> {
    const target = this.#target;
    if (target.auth === "nosasl") return;
    const mechanism = target.auth === "kerberos" ? await kerberosMechanism(target) : plainMechanism(target);
    const start = withLength(Buffer.from(mechanism.name), SASL.start);
    let request: Buffer = Buffer.concat([start, withLength(await mechanism.respond(Buffer.alloc(0)), SASL.ok)]);
    for (;;) {
      const step = await this.#send(request, saslStep);
      const payload = step.subarray(5);
      if (step[0] === SASL.complete) return;
      if (step[0] !== SASL.ok) throw loginRefused(target, payload.toString());
      request = withLength(await mechanism.respond(payload), SASL.ok);
    }
  }

  async exchange(request: Buffer): Promise<Buffer> {
    const reply =
      this.#target.auth === "nosasl"
        ? await this.#send(request, bareMessage)
        : (await this.#send(withLength(request), frame)).subarray(4);
    this.#established = true;
    return reply;
  }

  destroy(reason: Error): void {
    this.#failure ??= reason;
    this.#socket.destroy();
    this.#wake?.();
  }

  async #send(request: Buffer, delimiter: Delimiter): Promise<Buffer> {
    if (this.alive) this.#socket.write(request);
    const scan = delimiter(this.#inbox);
    try {
      for (;;) {
        const step = scan.next();
        if (step.done) return this.#inbox.take(step.value);
        if (this.#failure !== undefined) throw this.#failure;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } catch (error) {
      throw error instanceof ForeignReply ? this.#foreign(error) : error;
    }
  }

  #foreign({ firstByte }: ForeignReply): HiveError {
    const address = addressText(this.#target);
    return isSaslStatus(firstByte)
      ? new HiveError("authentication", `${address} expects a SASL login. Drop auth=noSasl from the URL.`)
      : new HiveError("connection", `${address} answered in another protocol. ${mismatchAdvice(this.#target)}`);
  }
}
