import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { lock, reload } from "../views/actions.js";
import { axisLabels, legend, queueAxis, ratingScale } from "../views/axis.js";
import { fairnessCard } from "../views/fairness.js";
import { to } from "../views/links.js";
import { card, heading, muted, pager, tiles } from "../views/parts.js";
import { alerts, kitBadge, lockBadge, serversCard } from "../views/status.js";
import { trendCards } from "../views/trends.js";

/** @import { KitStatus, Page, QueueSample, Status, Trend, View, Visit } from "../lib/types.js" */

const KITS_A_PAGE = 20;
const ROW_HEIGHT = 40;

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function overview({ query, admin }) {
  /** @type {[Status, Page<QueueSample>, Trend]} */
  const [status, queues, trend] = await Promise.all([
    get(["status"]),
    get(["queues"], { offset: query.offset, limit: KITS_A_PAGE }),
    get(["trends"]),
  ]);
  const allServers = query.servers ? null : to([], { ...query, servers: "all" });
  const aside = [trendCards(trend), fairnessCard(), serversCard(status.servers, admin, allServers)];
  return {
    title: "Queues",
    refreshMs: 1000,
    content: [
      heading(
        ["Queues ", lockBadge(status)],
        admin && [reload(), !status.rotating && lock(status.locked)],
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
        queuesCard(status, queues, admin),
        h("div", { class: "stack" }, aside),
      ),
    ],
  };
}

/**
 * @param {Status} status
 * @param {Page<QueueSample>} queues
 * @param {boolean} admin
 */
function queuesCard(status, queues, admin) {
  const tickets = queues.items.flatMap((queue) => queue.waiting);
  const axis = ratingScale(tickets.filter((each) => each.score === null));
  const rows = queues.items.map((queue) => {
    const kit = status.kits.find((each) => each.id === queue.kit);
    if (!kit) return null;
    const own = kit.pair_by === "score" && queue.waiting.length > 0 && ratingScale(queue.waiting);
    return h(
      "div",
      { class: "queue", role: "group", "aria-label": kit.name, "data-key": kit.id },
      kitSummary(kit),
      h(
        "div",
        { class: "plot" },
        queueAxis(queue.waiting, own || axis, ROW_HEIGHT),
        own && axisLabels(own),
      ),
      admin && !status.locked && lock(kit.locked, kit),
    );
  });
  const ruler = h("div", { class: "queue ruler" }, h("div"), axisLabels(axis));
  return card(
    "Who is waiting",
    [ruler, rows, pager(queues, (offset) => to([], { offset }))],
    muted(legend("rating or skill")),
  );
}

/** @param {KitStatus} kit */
function kitSummary(kit) {
  const figures = [`${count(kit.waiting)} waiting`, `${count(kit.fighting)} fighting`];
  if (kit.pair_by === "score") figures.push("by score");
  if (kit.estimate !== null) figures.push(`~${duration(kit.estimate)}`);
  return h(
    "div",
    {},
    h("p", {}, h("a", { href: to(["kits", kit.id]) }, kit.name), " ", kitBadge(kit)),
    muted(figures.join(" · ")),
  );
}
