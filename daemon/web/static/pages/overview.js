import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { axisLabels, legend, queueAxis, ratingScale } from "../views/axis.js";
import { actionButton } from "../views/dialog.js";
import { fairnessCard } from "../views/fairness.js";
import { healthBadges, troubleCard } from "../views/health.js";
import { to } from "../views/links.js";
import { kitBadge, lockAllButton, lockBadge, locksCard, queueLockButton } from "../views/locks.js";
import { card, heading, muted, pager, tiles } from "../views/parts.js";
import { alerts, serversCard } from "../views/status.js";
import { trendCards } from "../views/trends.js";

/** @import { Health, KitStatus, Page, QueueHealth, QueueSample } from "../lib/types.js" */
/** @import { Status, Trend, View, Visit } from "../lib/types.js" */

const KITS_A_PAGE = 30;
const ROW_HEIGHT = 40;

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function overview({ query }) {
  /** @type {[Status, Page<QueueSample>, Trend, Health]} */
  const [status, queues, trend, health] = await Promise.all([
    get(["status"]),
    get(["queues"], { offset: query.offset, limit: KITS_A_PAGE }),
    get(["trends"]),
    get(["queue-health"]),
  ]);
  const allServers = query.servers ? null : to([], { ...query, servers: "all" });
  const aside = [
    serversCard(status.servers, allServers),
    locksCard(status),
    trendCards(trend),
    fairnessCard(),
  ];
  return {
    title: "Queues",
    refreshMs: 1000,
    content: [
      heading(
        ["Queues ", lockBadge(status)],
        actionButton("reload", { about: "config.yml and lang/" }),
        lockAllButton(status),
      ),
      alerts(status),
      tiles({
        Online: count(status.online),
        Waiting: count(status.waiting),
        Fighting: count(status.fighting),
        Matches: h("a", { href: to(["matches"]) }, count(status.running)),
        Unfinished: h(
          "a",
          { href: to(["matches"], { state: "unfinished" }) },
          count(status.unfinished),
        ),
        Season: h("a", { href: to(["seasons"]) }, status.season),
      }),
      h(
        "div",
        { class: "split" },
        h("div", { class: "stack" }, troubleCard(health), queuesCard(status, queues, health)),
        h("div", { class: "stack" }, aside),
      ),
    ],
  };
}

/**
 * @param {Status} status
 * @param {Page<QueueSample>} queues
 * @param {Health} health
 */
function queuesCard(status, queues, health) {
  const tickets = queues.items.flatMap((queue) => queue.waiting);
  const axis = ratingScale(tickets.filter((each) => each.score === null));
  const rows = queues.items.map((queue) => {
    const kit = status.kits.find((each) => each.id === queue.kit);
    if (!kit) return null;
    const own = kit.pair_by === "score" && queue.waiting.length > 0 && ratingScale(queue.waiting);
    return h(
      "div",
      { class: "queue", role: "group", "aria-label": kit.name, "data-key": kit.id },
      kitSummary(
        kit,
        health.queues.find((each) => each.kit === kit.id),
      ),
      h(
        "div",
        { class: "plot" },
        queueAxis(queue.waiting, own || axis, ROW_HEIGHT),
        own && axisLabels(own),
      ),
      queueLockButton(kit, status),
    );
  });
  const ruler = h("div", { class: "queue ruler" }, h("div"), axisLabels(axis));
  return card(
    "Who is waiting",
    [ruler, rows, pager(queues, (offset) => to([], { offset }))],
    muted(legend("rating or skill")),
  );
}

/**
 * @param {KitStatus} kit
 * @param {QueueHealth | undefined} health
 */
function kitSummary(kit, health) {
  const figures = [`${count(kit.waiting)} waiting`, `${count(kit.fighting)} fighting`];
  if (kit.pair_by === "score") figures.push("by score");
  if (kit.estimate !== null) figures.push(`~${duration(kit.estimate)}`);
  return h(
    "div",
    {},
    h(
      "p",
      {},
      h("a", { href: to(["kits", kit.id]) }, kit.name),
      " ",
      kitBadge(kit),
      healthBadges(health),
    ),
    muted(figures.join(" · ")),
  );
}
