/** Bytes from a socket, kept in one buffer that grows by doubling, until a whole message is there. */
export class Inbox {
  #buffer: Buffer = Buffer.alloc(0);
  #length = 0;

  /** Valid up to {@link length}. */
  get buffer(): Buffer {
    return this.#buffer;
  }

  get length(): number {
    return this.#length;
  }

  add(chunk: Buffer): void {
    const length = this.#length + chunk.length;
    if (this.#length === 0) this.#buffer = chunk;
    else {
      if (length > this.#buffer.length) {
        const grown = Buffer.allocUnsafe(length * 2);
        this.#buffer.copy(grown, 0, 0, this.#length);
        this.#buffer = grown;
      }
      chunk.copy(this.#buffer, this.#length);
    }
    this.#length = length;
  }

  take(count: number): Buffer {
    const taken = this.#buffer.subarray(0, count);
    this.#buffer = this.#buffer.subarray(count, this.#length);
    this.#length -= count;
    return taken;
  }
}

/** Finds where a message ends. It yields whenever it needs more bytes, and returns the message's length. */
export type Delimiter = (inbox: Inbox) => Generator<void, number>;
