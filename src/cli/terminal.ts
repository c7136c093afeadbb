import type { Terminal } from "./shared.js";

export interface Stream {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

const QUIET_START_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** A {@link Terminal} over two streams. Each text is a line. */
export class StreamTerminal implements Terminal {
  failed = false;
  private nextDraw = performance.now() + QUIET_START_MS;
  private drawn = false;

  constructor(
    private readonly stdout: Stream,
    private readonly stderr: Stream,
  ) {}

  out(text: string): void {
    this.clearProgress();
    this.stdout.write(`${text}\n`);
  }

  err(text: string): void {
    this.clearProgress();
    this.stderr.write(`${text}\n`);
  }

  progress(text: string): void {
    if (!this.stderr.isTTY || performance.now() < this.nextDraw) return;
    this.stderr.write(CLEAR_LINE + text);
    this.drawn = true;
    this.nextDraw = performance.now() + REDRAW_MS;
  }

  fail(): void {
    this.failed = true;
  }

  clearProgress(): void {
    if (this.drawn) this.stderr.write(CLEAR_LINE);
    this.drawn = false;
  }
}
