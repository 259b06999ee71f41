import { allowedActions, askAgain, pendingValues } from "../lib/actions.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, date, duration, NONE, rating, signed } from "../lib/format.js";
import { asRefusal } from "../lib/http.js";
import { toast } from "../lib/toast.js";
import { repairButtons } from "../views/actions.js";
import { reach } from "../views/axis.js";
import { banTerms } from "../views/bans.js";
import { lineChart } from "../views/chart.js";
import { actionButton } from "../views/dialog.js";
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
export async function playerPage({ subject, query }) {
  /** @type {[PlayerStats, Page<PlayedMatch>, Status]} */
  const [stats, played, status] = await Promise.all([
    get(["players", subject]),
    get(["players", subject, "matches"], { offset: query.offset, limit: 15 }),
    get(["status"]),
  ]);
  // The address may hold a former name, which only the store knows.
  /** @type {Explanation | null} */
  const now = await get(["players", stats.player, "explain"]).catch(nullIfOffline);
  /** @param {import("../lib/http.js").Query} changes */
  const href = (changes) => to(["players", subject], { ...query, ...changes });
  const kit = query.kit ?? played.items[0]?.match.kit;
  const history = await historyCard(stats, kit, href);
  const recent = [nowCard(now), matchesCard(played, stats.season, href), history];
  const ratings = [
    standingsCard(stats),
    skillCard(stats, status),
    stats.past_seasons.map(standingsCard),
  ];
  return {
    title: stats.name,
    content: [
      heading(
        [isolated(stats.name), " ", stats.banned && badge("Banned", "bad")],
        playerActions(stats, status),
      ),
      facts(stats),
      stats.ban &&
        h(
          "p",
          { class: "notice" },
          banTerms(stats.ban),
          muted([" (by ", isolated(stats.ban.actor), ")"]),
        ),
      pendingPayments(stats.player),
      h(
        "div",
        { class: "split even" },
        h("div", { class: "stack" }, recent),
        h("div", { class: "stack" }, ratings),
      ),
    ],
  };
}

/** @param {PlayerStats} stats */
function facts({ player, coins, former_names: formerNames }) {
  const links = Object.entries({ rewards: "Rewards", audit: "Audit log" }).map(([page, text]) => [
    " · ",
    h("a", { href: to([page], { player }) }, text),
  ]);
  const former = formerNames.map((name, index) => [index ? ", " : " · formerly ", isolated(name)]);
  return muted([`${player} · ${count(coins)} coins`, former, links]);
}

/**
 * @param {PlayerStats} stats
 * @param {Status} status
 */
function playerActions({ player, name, banned, standings }, { kits }) {
  const offer = { about: name, given: { player } };
  const rated = kits.filter((kit) => kit.rated);
  /** @param {import("../lib/types.js").Values} values */
  const presentRating = ({ kit }) => {
    const now = standings.find((row) => row.kit === kit)?.rating ?? null;
    return h("p", {}, now === null ? "They have no rating there yet." : `It is ${now} now.`);
  };
  const setRating = {
    about: `of ${name}`,
    choices: { kit: rated.map((kit) => ({ value: kit.id, text: kit.name })) },
    context: presentRating,
  };
  const erase = {
    context: () => banned && h("p", {}, "Their ban stays in force, under a hash of their UUID."),
    onDone: () => (location.hash = to(["players"])),
  };
  return [
    actionButton(banned ? "unban" : "ban", offer),
    actionButton("refund", { ...offer, about: `the victims of ${name}` }),
    actionButton("undo-refund", { ...offer, about: `of the victims of ${name}` }),
    actionButton("release", offer),
    actionButton("set-rating", { ...offer, ...setRating }),
    actionButton("coins deposit", { ...offer, label: "Give coins", about: `to ${name}` }),
    actionButton("coins withdraw", { ...offer, label: "Take coins", about: `from ${name}` }),
    actionButton("reset", { ...offer, about: `the ratings of ${name}` }),
    actionButton("erase", { ...offer, ...erase }),
  ];
}

/**
 * Names each payment whose outcome is not known, and asks the daemon about it again.
 * @param {string} player
 */
function pendingPayments(player) {
  return allowedActions().map((action) => {
    const values = pendingValues(action, player);
    if (values && !document.querySelector("dialog")) void askAgain(action, player, toast);
    return values && h("p", { class: "notice" }, `A payment of ${values.amount} coins is pending.`);
  });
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
  const place = `${now.activity} on ${now.server ?? "the way to a server"}`;
  return card("Now", body, muted([place, now.region && `, region ${now.region}`]));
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
    { title: "#", cell: (row) => count(row.position), look: "number wide" },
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
 * @param {(changes: import("../lib/http.js").Query) => string} href
 */
function matchesCard(played, season, href) {
  /** @type {Column<PlayedMatch>[]} */
  const columns = [
    {
      title: "Kit",
      cell: ({ match }) => [
        h("a", { href: to(["matches", match.id]), title: match.id }, match.kit_name),
        match.season !== season && muted(` season ${match.season}`),
      ],
    },
    {
      title: "Against",
      cell: ({ match, side }) => versus(match.sides.toSpliced(side, 1)),
      look: "line",
    },
    { title: "Result", cell: result, look: "number" },
    { title: "Ended", cell: ({ match }) => muted(date(match.ended_at)), look: "line" },
    { title: "", cell: ({ match }) => repairButtons(match), look: "number" },
  ];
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
