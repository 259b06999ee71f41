import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dateIn } from "../lib/format.js";
import { actionButton } from "../views/dialog.js";
import { leaderboard } from "../views/leaderboard.js";
import { to } from "../views/links.js";
import { card, heading, isolated, muted, pager, table } from "../views/parts.js";
import { lockBadge } from "../views/locks.js";

/** @import { Award, Leaderboard, Page, Season, Status, View, Visit } from "../lib/types.js" */

const WINNERS_SHOWN = 50;

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function seasons({ query }) {
  /** @type {[Status, Page<Season>, Leaderboard]} */
  const [status, all, board] = await Promise.all([
    get(["status"]),
    get(["seasons"], { offset: query.older, limit: 12 }),
    get(["leaderboard"], { kit: query.kit, season: query.season, offset: query.offset, limit: 25 }),
  ]);
  const date = (/** @type {number | null} */ time) => dateIn(time, status.time_zone);
  /** @type {import("../views/parts.js").Column<Season>[]} */
  const columns = [
    {
      title: "Season",
      cell: ({ number }) =>
        h("a", { href: to(["seasons"], { season: number, older: query.older }) }, number),
    },
    { title: "Began", cell: (season) => muted(date(season.started_at)) },
    { title: "Ended", cell: (season) => muted(date(season.ended_at)) },
  ];
  const list = card(
    "Seasons",
    [
      table(columns, all.items, (season) => season.number, "There are no more."),
      pager(all, (older) => to(["seasons"], { ...query, older })),
    ],
    status.next_rotation !== null && muted(`Next on ${date(status.next_rotation)}`),
  );
  const boards = leaderboard(board, (chosen) => to(["seasons"], chosen));
  return {
    title: "Seasons",
    content: [
      heading(
        [`Season ${status.season} `, lockBadge(status)],
        !status.rotating &&
          actionButton("season rotate", {
            label: "Rotate season",
            about: String(status.season),
            given: { season: status.season },
            context: winners,
          }),
      ),
      h("div", { class: "split" }, h("div", { class: "stack" }, boards), list),
    ],
  };
}

/** Lists who would get which reward if the season ended now. */
async function winners() {
  /** @type {[Page<Award>, Status]} */
  const [{ items, total }, { kits }] = await Promise.all([
    get(["rewards"], { limit: WINNERS_SHOWN }),
    get(["status"]),
  ]);
  /** @param {Award} award */
  const board = ({ kit }) => kits.find((each) => each.id === kit)?.name ?? kit ?? "Global";
  /** @param {Award} award */
  const prize = ({ coins, commands, message }) =>
    [coins > 0 && `${count(coins)} coins`, ...commands, message && "a message"].filter(Boolean);
  /** @type {import("../views/parts.js").Column<Award>[]} */
  const columns = [
    { title: "Winner", cell: ({ name }) => h("b", {}, isolated(name)) },
    { title: "Place", cell: (award) => `#${award.place} in ${board(award)}` },
    { title: "Gets", cell: (award) => muted(isolated(prize(award).join(", "))), look: "line" },
  ];
  const rest = (total ?? 0) - items.length;
  return [
    h("p", {}, "The queues lock, rated matches finish, rewards are given, and ratings are reset."),
    items.length > 0 && h("p", {}, "As the boards stand now, these players win:"),
    table(columns, items, (award) => JSON.stringify(award), "Nobody would get a reward."),
    rest > 0 && muted(`There are ${count(rest)} more: kitqueue season rotate --dry-run lists all.`),
  ];
}
