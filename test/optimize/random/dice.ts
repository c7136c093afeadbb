/** Seeded choices (mulberry32), so that a failing case comes back from its seed alone. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  const pick = (list) => list[below(list.length)];
  return {
    below,
    pick,
    chance: (share) => next() < share,
    /** Runs one of the functions. */
    either: (...makers) => pick(makers)(),
    times: (min, max, make) => Array.from({ length: min + below(max - min + 1) }, (_, i) => make(i)),
  };
}
