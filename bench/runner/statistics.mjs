// The averages that the benchmarks report. Each is NaN if there are no numbers.

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {number[]} numbers */
export const mean = (numbers) => sum(numbers) / numbers.length;

/** @param {number[]} numbers */
export const geometricMean = (numbers) => Math.exp(mean(numbers.map(Math.log)));

/** @param {number[]} numbers */
export function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** The number whose rank is nearest to that share of all. @param {number[]} numbers @param {number} share */
export const percentile = (numbers, share) => [...numbers].sort((a, b) => a - b)[Math.round(numbers.length * share) - 1] ?? NaN;

/**
 * The same sample for the same seed, by the generator of Park and Miller.
 * @template T @param {T[]} items @param {number} size @param {number} seed
 */
export function sample(items, size, seed) {
  const next = (/** @type {number} */ state) => (state * 48271) % 2147483647;
  let state = next(next(seed));
  const keyed = items.map((item) => ({ item, key: (state = next(state)) }));
  return keyed.sort((a, b) => a.key - b.key).slice(0, size).map(({ item }) => item);
}
