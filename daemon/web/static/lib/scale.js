// Works out the axes of charts.

/**
 * Makes an axis with round ticks that covers `low` to `high`.
 * @param {number} low
 * @param {number} high
 * @param {number} most Roughly how many steps it may have.
 */
export function scale(low, high, most) {
  const rough = Math.max((high - low) / most, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const from = Math.floor(low / step) * step;
  const steps = Math.max(Math.ceil((high - from) / step), 1);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => from + index * step),
    /** Says where a value lies, from 0 to 100. @param {number} value */
    at: (value) => Math.min(Math.max(((value - from) / (steps * step)) * 100, 0), 100),
  };
}

/** @typedef {ReturnType<typeof scale>} Scale */

/** @param {number} value */
export function percent(value) {
  return `${value.toFixed(2)}%`;
}
