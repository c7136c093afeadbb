import { HiveError, messageOf } from "./errors.js";
import { redact, type Target } from "./target.js";
import { decodeReply, encodeCall, FIRST_FAILURE, type Method, type Reply, type Request } from "./thrift/service.js";
import { HttpTransport } from "./transport/http.js";
import { SocketTransport } from "./transport/socket.js";
import { mismatchAdvice, type Transport } from "./transport/transport.js";
import { addressText } from "./url.js";
import { ignore, within } from "./waiting.js";

interface ServerFailure {
  readonly message?: string | undefined;
  readonly trace?: readonly string[] | undefined;
  readonly sqlState?: string | undefined;
  readonly errorCode?: number | undefined;
}

/** Typed Thrift calls over one transport, in the order they were made. */
export class Connection {
  readonly #target: Target;
  readonly #transport: Transport;
  readonly #asides = new Set<Connection>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(target: Target, sibling?: Transport) {
    this.#target = target;
    this.#transport =
      target.http === undefined
        ? new SocketTransport(target)
        : new HttpTransport(target, sibling instanceof HttpTransport ? sibling : undefined);
  }

  get alive(): boolean {
    return this.#transport.alive;
  }

  /** Logs in and makes the first calls, all within the connect time-out. */
  open<T>(firstCalls: () => Promise<T>): Promise<T> {
    return this.promptly(this.#transport.open().then(firstCalls));
  }

  /** Drops the connection unless `work` succeeds within the connect time-out. */
  async promptly<T>(work: Promise<T>): Promise<T> {
    const target = this.#target;
    const late = (): HiveError =>
      new HiveError(
        "timeout",
        `${addressText(target)} did not answer within ${target.connectTimeout} ms. ${mismatchAdvice(target)}`,
      );
    try {
      return await within(target.connectTimeout, work, late);
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  call<M extends Method>(method: M, request: Request<M>): Promise<Reply<M>> {
    const reply = this.#queue.then(async () => {
      const decoded = await this.#exchange(method, request);
      const { status } = decoded as Reply<"CloseSession">;
      if ((status?.code ?? 0) >= FIRST_FAILURE) throw this.serverError(status ?? {});
      return decoded;
    });
    this.#queue = reply.then(ignore, ignore);
    return reply;
  }

  /** Makes one call on a connection of its own, so that it need not wait behind a long poll. */
  async callAside<M extends Method>(method: M, request: Request<M>): Promise<void> {
    const aside = new Connection(this.#target, this.#transport);
    this.#asides.add(aside);
    await aside
      .open(() => aside.call(method, request))
      .finally(() => {
        this.#asides.delete(aside);
        aside.destroy();
      });
  }

  /** The server's own message, less the Java stack that Spark and Hive 4 append. */
  serverError({ message, trace, sqlState, errorCode }: ServerFailure): HiveError {
    const [text = ""] = (message || trace?.[0] || "The server failed and gave no reason.").split(
      /\n\s+at [\w$./]+\(/,
      1,
    );
    return new HiveError("statement", this.redact(text.trim()), { sqlState, errorCode });
  }

  redact(text: string): string {
    return redact(text, this.#target);
  }

  destroy(reason: Error = new HiveError("closed", "The connection is closed.")): void {
    this.#transport.destroy(reason);
    for (const aside of this.#asides) aside.destroy(reason);
  }

  /** After any failure here the two sides may be out of step, so the connection is given up. */
  async #exchange<M extends Method>(method: M, request: Request<M>): Promise<Reply<M>> {
    const address = addressText(this.#target);
    const { replyTimeout } = this.#target;
    const late = (): HiveError =>
      new HiveError(
        "timeout",
        `${address} did not answer ${method} within ${replyTimeout} ms. Raise replyTimeout if it is only slow.`,
      );
    try {
      return decodeReply(
        method,
        await within(replyTimeout, this.#transport.exchange(encodeCall(method, request)), late),
      );
    } catch (error) {
      const failure =
        error instanceof HiveError
          ? error
          : new HiveError(
              "connection",
              `${address} gave no usable reply to ${method}: ${this.redact(messageOf(error))}`,
            );
      this.destroy(failure);
      throw failure;
    }
  }
}
