import { get } from "../lib/api.js";
import { toast } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, date, duration, NONE, rating, signed } from "../lib/format.js";
import { asRefusal } from "../lib/http.js";
import { pendingPayment, settle } from "../lib/payments.js";
import { moveCoins, repairMatch, repairPlayer, setRating } from "../views/actions.js";
import { reach } from "../views/axis.js";
import { lineChart } from "../views/chart.js";
import { STANDING_COLUMNS } from "../views/leaderboard.js";
import { to } from "../views/links.js";
import {
  badge,
  card,
  empty,
  heading,
  isolated,
  muted,
  pager,
  table,
  tabs,
} from "../views/parts.js";
import { versus } from "../views/sides.js";

/** @import { Explanation, Page, PlayedMatch, PlayerStats, RatingPoint } from "../lib/types.js" */
/** @import { Standing, Status, View, Visit } from "../lib/types.js" */
/** @import { Column } from "../views/parts.js" */

const TONES = /** @type {const} */ ({
  win: "good",
  loss: "bad",
  draw: "plain",
  resolved: "warn",
  voided: "plain",
});

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function player({ subject, query, admin }) {
  /** @type {[PlayerStats, Page<PlayedMatch>, Explanation | null, Status]} */
  const [stats, played, now, status] = await Promise.all([
    get(["players", subject]),
    get(["players", subject, "matches"], { offset: query.offset, limit: 15 }),
    get(["players", subject, "explain"]).catch(nullIfOffline),
    get(["status"]),
  ]);
  /** @param {import("../lib/http.js").Query} changes */
  const href = (changes) => to(["players", subject], { ...query, ...changes });
  const rated = status.kits.filter((each) => each.rated);
  const kit = query.kit ?? played.items[0]?.match.kit;
  const main = [
    await historyCard(stats, kit, href),
    matchesCard(played, stats.season, admin, href),
  ];
  const past = stats.past_seasons.map(standingsCard);
  const payment = admin && pendingPayment(stats.player);
  if (payment && !document.querySelector("dialog")) void settle(stats.player, toast);
  return {
    title: stats.name,
    refreshMs: now ? 2000 : 5000,
    content: [
      heading(
        [isolated(stats.name), " ", stats.banned && badge("Banned", "bad")],
        admin && [setRating(stats, rated), moveCoins(stats), repairPlayer(stats)],
      ),
      muted(`${stats.player} · ${count(stats.coins)} coins`),
      payment &&
        h("p", { class: "notice" }, `A payment of ${signed(payment.amount)} coins is pending.`),
      h(
        "div",
        { class: "split even" },
        h(
          "div",
          { class: "stack" },
          nowCard(now),
          standingsCard(stats),
          past,
          skillCard(stats, status),
        ),
        h("div", { class: "stack" }, main),
      ),
    ],
  };
}

/** @param {unknown} error */
function nullIfOffline(error) {
  if (asRefusal(error).status === 404) return null;
  throw error;
}

/** @param {Explanation | null} now */
function nowCard(now) {
  if (!now) return card("Now", empty("They are offline."));
  /** @type {Column<Explanation["queues"][number]>[]} */
  const columns = [
    { title: "Kit", cell: ({ kit }) => h("a", { href: to(["kits", kit]) }, kit) },
    { title: "Accepts", cell: ({ ticket }) => reach(ticket), look: "number wide" },
    { title: "Waited", cell: ({ ticket }) => duration(ticket.wait), look: "number" },
    { title: "Reason", cell: ({ reason }) => badge(reason) },
    { title: "Nearest", cell: ({ other }) => isolated(other ?? NONE), look: "wide" },
  ];
  const lines = now.lines.map((line) => h("p", {}, line));
  const body = [
    now.queues.length > 0 && table(columns, now.queues, (wait) => wait.kit, ""),
    now.party.length > 0 && h("p", {}, "Party: ", now.party.join(", ")),
    h("blockquote", { title: "What /queue why tells them" }, lines),
  ];
  return card("Now", body, muted(`${now.activity} on ${now.server ?? "the way to a server"}`));
}

/**
 * @param {PlayerStats} stats
 * @param {Status} status
 */
function skillCard({ skills }, { kits }) {
  /** @type {Column<PlayerStats["skills"][number]>[]} */
  const columns = [
    { title: "Kit", cell: ({ kit }) => kits.find((each) => each.id === kit)?.name ?? kit },
    { title: "Skill", cell: ({ skill }) => h("b", {}, rating(skill)), look: "number" },
    { title: "Give or take", cell: ({ deviation }) => rating(deviation), look: "number" },
  ];
  const body = table(columns, skills, ({ kit }) => kit, "");
  return card("Hidden skill", body, muted("Players never see it."));
}

/** @param {PlayerStats["past_seasons"][number]} season */
function standingsCard({ standings, season }) {
  /** @type {Column<Standing>[]} */
  const columns = [
    { title: "Kit", cell: (row) => row.kit_name ?? "Global" },
    { title: "#", cell: (row) => count(row.position), look: "number" },
    // Wins and losses are all that an unrated queue has, so they stay on a narrow card too.
    ...STANDING_COLUMNS.map((it) => (it.title === "W–L" ? { ...it, look: "number" } : it)),
  ];
  const body = table(columns, standings, (row) => row.kit ?? "", "No matches in this season.");
  return card(`Season ${season}`, body);
}

/**
 * @param {PlayerStats} stats
 * @param {string | undefined} wanted
 * @param {(changes: import("../lib/http.js").Query) => string} href
 */
async function historyCard(stats, wanted, href) {
  const title = "Rating history";
  const kits = stats.standings.filter((row) => row.kit !== null && row.rating !== null);
  const chosen = kits.find((row) => row.kit === wanted) ?? kits[0];
  if (!chosen) return card(title, empty("No rated matches in this season."));
  /** @type {Page<RatingPoint>} */
  const page = await get(["players", stats.player, "ratings"], { kit: chosen.kit, limit: 100 });
  const points = page.items.toReversed();
  if (points.length === 0) return card(title, empty("Their rating has not moved yet."));
  const [first] = points;
  const chart = lineChart({
    summary: `Their ${chosen.kit_name} rating, now ${rating(chosen.rating)}.`,
    series: [
      {
        name: "rating",
        values: [first.rating - first.delta, ...points.map((point) => point.rating)],
      },
    ],
    labels: [first, ...points].map((point) => date(point.at)),
    format: rating,
    fromZero: false,
  });
  const links = kits.map((row) => ({
    text: row.kit_name ?? "",
    href: href({ kit: row.kit }),
    current: row === chosen,
  }));
  return card(title, chart, tabs("Kits", links));
}

/**
 * @param {Page<PlayedMatch>} played
 * @param {number} season
 * @param {boolean} admin
 * @param {(changes: import("../lib/http.js").Query) => string} href
 */
function matchesCard(played, season, admin, href) {
  /** @type {Column<PlayedMatch>[]} */
  const columns = [
    { title: "Ended", cell: ({ match }) => muted(date(match.ended_at)), look: "wide" },
    {
      title: "Kit",
      cell: ({ match }) => [
        match.kit_name,
        match.season !== season && muted(` season ${match.season}`),
      ],
    },
    {
      title: "Against",
      cell: ({ match, side }) => versus(match.sides.toSpliced(side, 1)),
      look: "line",
    },
    { title: "Result", cell: result, look: "number" },
  ];
  if (admin)
    columns.push({ title: "Repair", cell: ({ match }) => repairMatch(match), look: "number" });
  return card("Matches", [
    table(columns, played.items, ({ match }) => match.id, "No matches yet."),
    pager(played, (offset) => href({ offset })),
  ]);
}

/** @param {PlayedMatch} played */
function result({ outcome, rating_change: change, coins }) {
  const effects = [change !== null && signed(change), coins !== 0 && `${signed(coins)} coins`];
  return badge([outcome, ...effects.filter(Boolean)].join(" "), TONES[outcome]);
}
