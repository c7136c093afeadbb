// Engines print one decimal or timestamp in several ways. Each value is read as a single spelling.

const DECIMAL = /^(-?)(\d+)(?:\.(\d*))?(?:E([+-]?\d{1,3}))?$/i;

/** Plain digits with at least `scale` of them after the point; `undefined` if the text is no decimal. */
export function decimalText(text: string, scale: number): string | undefined {
  const [, sign, whole, fraction = "", exponent] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return undefined;
  if (exponent === undefined && fraction.length === scale) return text;
  const point = whole.length + Number(exponent ?? 0);
  const digits = "0".repeat(Math.max(0, 1 - point)) + (whole + fraction).padEnd(point, "0");
  const split = Math.max(1, point);
  const before = digits.slice(0, split).replace(/^0+(?=\d)/, "");
  const after = digits.slice(split).replace(/0+$/, "").padEnd(scale, "0");
  return after === "" ? sign + before : `${sign}${before}.${after}`;
}

/** Drops zeros that end the fraction of a second: Hive 2 writes `12:00:00.0` where the others write `12:00:00`. */
export function timestampText(text: string): string {
  return text.includes(".") ? text.replace(/\.?0*( |$)(?<=\.\d* ?)/, "$1") : text;
}
