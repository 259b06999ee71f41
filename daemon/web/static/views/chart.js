// Draws a line chart. Positions are percentages, so it fits any width and its text keeps its size.

import { h, svg } from "../lib/dom.js";
import { percent, scale } from "../lib/scale.js";

/** @typedef {{name: string, values: (number | null)[]}} Series */

/**
 * @param {object} chart
 * @param {string} chart.summary What a screen reader says instead.
 * @param {Series[]} chart.series The main one first.
 * @param {string[]} chart.labels One for each value.
 * @param {(value: number) => string} chart.format
 * @param {boolean} chart.fromZero
 */
export function lineChart({ summary, series, labels, format, fromZero }) {
  const known = series.flatMap(({ values }) => values).filter((value) => value !== null);
  const axis = scale(fromZero ? 0 : Math.min(...known) - 1, Math.max(...known) + 1, 4);
  /** @param {number} index */
  const x = (index) => percent(labels.length > 1 ? (index / (labels.length - 1)) * 100 : 50);
  /** @param {number} value */
  const y = (value) => percent(100 - axis.at(value));

  const grid = axis.ticks.map((tick) => [
    svg("line", { class: "rule", x2: "100%", y1: y(tick), y2: y(tick) }),
    svg("text", { x: -8, y: y(tick), dy: 4, "text-anchor": "end" }, format(tick)),
  ]);
  const lines = series.map(({ name, values }, order) => {
    const marks = values.map((value, index) => {
      if (value === null) return null;
      const before = values[index - 1] ?? null;
      const title = svg("title", {}, `${labels[index]} · ${name} ${format(value)}`);
      return [
        before !== null &&
          svg("line", { x1: x(index - 1), y1: y(before), x2: x(index), y2: y(value) }),
        svg("circle", { cx: x(index), cy: y(value), r: 2.5 }, title),
      ];
    });
    return svg("g", { class: `series-${order}` }, marks);
  });
  const legend = series.map(({ name }, order) => h("span", { class: `series-${order}` }, name));

  return h(
    "figure",
    { class: "chart" },
    svg("svg", { role: "img", "aria-label": summary }, grid, lines.reverse()),
    h(
      "figcaption",
      {},
      h("span", {}, labels[0]),
      series.length > 1 && h("span", { class: "legend" }, legend),
      h("span", {}, labels.at(-1)),
    ),
  );
}
