// Charts how long players waited and how fair their matches were, over the last hour.

import { clock, count } from "../lib/format.js";
import { lineChart } from "./chart.js";
import { card, empty, muted } from "./parts.js";

/** @import { Trend, TrendPoint } from "../lib/types.js" */

const FEWEST_MINUTES = 5;

/** @param {Trend} trend */
export function trendCards(trend) {
  const first = trend.points.findIndex((point) => point.matches > 0);
  const points = trend.points.slice(Math.min(first, trend.points.length - FEWEST_MINUTES));
  return [
    trendCard("Wait for a match", points, "wait", (seconds) => `${count(seconds)}s`),
    trendCard("Rating gap", points, "gap", count),
  ];
}

/**
 * @param {string} title
 * @param {TrendPoint[]} points
 * @param {"wait" | "gap"} figure
 * @param {(value: number) => string} format
 */
function trendCard(title, points, figure, format) {
  const means = points.map((point) => point[`mean_${figure}`]);
  const latest = means.findLast((mean) => mean !== null);
  if (latest === undefined) return card(title, empty("No match was found in the last hour."));
  const chart = lineChart({
    summary: `${title} by minute. The latest mean is ${format(latest)}.`,
    series: [
      { name: "mean", values: means },
      { name: "worst", values: points.map((point) => point[`max_${figure}`]) },
    ],
    labels: points.map((point) => clock(point.at)),
    format,
    fromZero: true,
  });
  return card(title, chart, muted(`mean ${format(latest)}`));
}
