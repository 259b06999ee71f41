// Shows which queues are slow or lopsided, with the worst first.

import { h } from "../lib/dom.js";
import { count, duration, NONE } from "../lib/format.js";
import { to } from "./links.js";
import { badge, card, muted, table } from "./parts.js";

/** @import { Health, QueueHealth } from "../lib/types.js" */

/** @param {QueueHealth | undefined} queue */
export function healthBadges(queue) {
  return [
    queue?.is_slow && [" ", badge("Slow", "warn")],
    queue?.is_lopsided && [" ", badge("Lopsided", "warn")],
  ];
}

/** @param {QueueHealth | undefined} queue */
export function lopsidedCount(queue) {
  return queue?.matches ? `${count(queue.lopsided)} of ${count(queue.matches)}` : NONE;
}

/** @param {Health} health */
export function troubleCard({ queues }) {
  /** @type {import("./parts.js").Column<QueueHealth>[]} */
  const columns = [
    {
      title: "Queue",
      cell: (queue) => [h("a", { href: to(["kits", queue.kit]) }, queue.name), healthBadges(queue)],
    },
    { title: "Usual wait", cell: (queue) => duration(queue.wait), look: "number" },
    { title: "Lopsided", cell: lopsidedCount, look: "number" },
  ];
  const troubled = queues.filter((queue) => queue.is_slow || queue.is_lopsided);
  return card(
    "Slow or lopsided",
    table(columns, troubled, (queue) => queue.kit, "No queue is slow or lopsided."),
    muted("worst first, in the last hour"),
  );
}
