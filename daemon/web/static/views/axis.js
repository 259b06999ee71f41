// Draws those who wait along the rating axis. Each is a dot, with a line for the ratings that they
// accept. The longer they have waited, the higher they are.

import { h, svg } from "../lib/dom.js";
import { count, duration, rating } from "../lib/format.js";
import { percent, scale } from "../lib/scale.js";

/** @import { Waiting } from "../lib/types.js" */
/** @import { Scale } from "../lib/scale.js" */

/** @param {string} measure */
export function legend(measure) {
  return `Dot: a ${measure}. Line: its reach. Higher: waited longer. Amber: over a minute.`;
}

/**
 * Gives the number by which its queue pairs a ticket.
 * @param {Waiting} ticket
 */
export function measureOf(ticket) {
  return ticket.score ?? ticket.rating;
}

const LATE_SECONDS = 60;
const DEFAULT_RANGE = [800, 1200];
const MARGIN = 100;
const SCORE_MARGIN = 10;
const PADDING = 5;

/**
 * Makes one axis for these tickets. A reach that goes far beyond everyone is cut off.
 * @param {Waiting[]} tickets
 */
export function ratingScale(tickets) {
  const values = tickets.length > 0 ? tickets.map(measureOf) : DEFAULT_RANGE;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (tickets.some((each) => each.score !== null)) return scale(0, high + SCORE_MARGIN, 8);
  return scale(low - MARGIN, high + MARGIN, 8);
}

/** @param {Scale} axis */
export function axisLabels(axis) {
  const labels = axis.ticks.map((tick) =>
    svg("text", { x: percent(axis.at(tick)), y: 13, "text-anchor": "middle" }, tick),
  );
  return h("div", { class: "axis" }, svg("svg", { height: 18, "aria-hidden": "true" }, labels));
}

/**
 * @param {Waiting[]} tickets
 * @param {Scale} axis
 * @param {number} height
 */
export function queueAxis(tickets, axis, height) {
  const longest = Math.max(...tickets.map((each) => each.wait), LATE_SECONDS / 2);
  /** @param {number} value */
  const x = (value) => percent(axis.at(value));
  const rules = axis.ticks.map((tick) =>
    svg("line", { class: "rule", x1: x(tick), x2: x(tick), y2: height }),
  );
  const marks = tickets.map((ticket) => {
    // The square root keeps the many short waits apart.
    const y =
      height - PADDING - Math.sqrt(Math.max(ticket.wait, 0) / longest) * (height - 2 * PADDING);
    const [x1, x2] = [x(ticket.low ?? -Infinity), x(ticket.high ?? Infinity)];
    return svg(
      "g",
      { class: ticket.wait > LATE_SECONDS ? "ticket late" : "ticket" },
      svg("title", {}, `${ticket.name} · ${rating(measureOf(ticket))} · ${duration(ticket.wait)}`),
      svg("line", { class: reach(ticket) === "any" && "unbounded", x1, x2, y1: y, y2: y }),
      svg("circle", { cx: x(measureOf(ticket)), cy: y, r: ticket.party_size > 1 ? 4.5 : 3 }),
    );
  });
  const picture = svg("svg", { height, role: "img", "aria-label": summary(tickets) }, rules, marks);
  return h("div", { class: "axis" }, picture);
}

/** @param {Waiting} ticket */
export function reach({ low, high }) {
  if (low === null) return high === null ? "any" : `up to ${rating(high)}`;
  return high === null ? `from ${rating(low)}` : `${rating(low)}–${rating(high)}`;
}

/** @param {Waiting[]} tickets */
function summary(tickets) {
  if (tickets.length === 0) return "Nobody waits.";
  const [low, high] = [Math.min, Math.max].map((edge) => rating(edge(...tickets.map(measureOf))));
  return `${count(tickets.length)} shown, from ${low} to ${high}.`;
}
