import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, rating } from "../lib/format.js";
import { Refusal } from "../lib/http.js";
import { axisLabels, legend, measureOf, queueAxis, ratingScale, reach } from "../views/axis.js";
import { fairnessCard } from "../views/fairness.js";
import { healthBadges, lopsidedCount } from "../views/health.js";
import { playerLink, to } from "../views/links.js";
import { kitBadge, queueLockButton } from "../views/locks.js";
import { badge, card, heading, muted, table, tiles } from "../views/parts.js";
import { alerts } from "../views/status.js";
import { trendCards } from "../views/trends.js";

/** @import { Health, QueueSample, Status, Trend, View, Visit, Waiting } from "../lib/types.js" */

const AXIS_HEIGHT = 220;
const TITLES = { rating: "Rating", skill: "Skill", score: "Score" };

/**
 * @param {string} measure
 * @returns {import("../views/parts.js").Column<Waiting>[]}
 */
const columns = (measure) => [
  {
    title: "Player",
    cell: (each) => [
      playerLink(each),
      each.party_size > 1 && muted(` +${each.party_size - 1}`),
      each.region && [" ", badge(each.region)],
    ],
  },
  { title: measure, cell: (each) => rating(measureOf(each)), look: "number" },
  { title: "Accepts", cell: reach, look: "number wide" },
  { title: "Waited", cell: (each) => duration(each.wait), look: "number" },
];

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function kit({ subject }) {
  /** @type {[Status, QueueSample, Trend, Health]} */
  const [status, queue, trend, { queues }] = await Promise.all([
    get(["status"]),
    get(["queues", subject]),
    get(["trends"], { kit: subject }),
    get(["queue-health"]),
  ]);
  const shown = status.kits.find((each) => each.id === queue.kit);
  if (!shown) throw new Refusal(404, "This kit has just left the config.");
  const health = queues.find((each) => each.kit === shown.id);
  const board = h("a", { href: to(["seasons"], { kit: shown.id }) }, "Leaderboard");
  return {
    title: shown.name,
    refreshMs: 1000,
    content: [
      heading(
        [shown.name, " ", kitBadge(shown), healthBadges(health)],
        shown.rated && board,
        queueLockButton(shown, status),
      ),
      alerts(status),
      tiles({
        Waiting: count(shown.waiting),
        Fighting: count(shown.fighting),
        "Usual wait": duration(shown.estimate),
        Lopsided: lopsidedCount(health),
      }),
      h(
        "div",
        { class: "split" },
        h("div", { class: "stack" }, queueCards(queue, shown.pair_by)),
        h("div", { class: "stack" }, trendCards(trend), fairnessCard(shown.id)),
      ),
    ],
  };
}

/**
 * @param {QueueSample} queue
 * @param {keyof typeof TITLES} measure
 */
function queueCards({ waiting, longest, total }, measure) {
  const axis = ratingScale(waiting);
  return [
    card(
      "Who is waiting",
      [queueAxis(waiting, axis, AXIS_HEIGHT), axisLabels(axis)],
      muted(legend(measure)),
    ),
    card(
      "Longest waits",
      table(columns(TITLES[measure]), longest, (each) => each.player, "Nobody is waiting."),
      longest.length < total && muted(`of ${count(total)}`),
    ),
  ];
}
