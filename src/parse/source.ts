/** A place in a file. Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Offsets into {@link Source.text}; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A script's text, without its byte order mark and with every line ending as `\n`. */
export class Source {
  readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    text: string,
  ) {
    this.text = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  }

  position(offset: number): Position {
    const starts = this.starts();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  }

  /** `file:line:column`, which editors and terminals turn into a link. */
  place(offset: number): string {
    const { line, column } = this.position(offset);
    return `${this.file}:${line}:${column}`;
  }

  lineText(line: number): string {
    const starts = this.starts();
    return this.text.slice(starts[line - 1], (starts[line] ?? this.text.length + 1) - 1);
  }

  private starts(): number[] {
    if (this.lineStarts === undefined) {
      this.lineStarts = [0];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1))
        this.lineStarts.push(at + 1);
    }
    return this.lineStarts;
  }
}
