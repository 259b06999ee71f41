// Shows one match, with all that is needed to answer a complaint about it.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { date, duration, NONE, rating, signed, signedTenths } from "../lib/format.js";
import { repairButtons } from "../views/actions.js";
import { playerLink, to } from "../views/links.js";
import { badge, card, heading, muted, table } from "../views/parts.js";

/** @import { Match, MatchStory, Seat, View, Visit } from "../lib/types.js" */

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function matchPage({ subject, query }) {
  const id = subject || query.id;
  /** @type {[Match, MatchStory]} */
  const [match, story] = await Promise.all([get(["matches", id]), get(["matches", id, "explain"])]);
  const title = `${match.kit_name} match`;
  const facts = [match.id, `season ${match.season}`, match.server, date(match.started_at)];
  const audit = h("a", { href: to(["audit"], { match: match.id }) }, "Audit log");
  return {
    title,
    content: [
      heading([title, " ", badge(match.state)], audit, repairButtons(match)),
      muted(facts.filter(Boolean).join(" · ")),
      card("Players", seats(match, story.players), muted("as they stood when it was found")),
      card("What happened", h("p", { class: "lines" }, story.message)),
    ],
  };
}

/**
 * @param {Match} match
 * @param {Seat[]} players
 */
function seats({ sides }, players) {
  /** @type {import("../views/parts.js").Column<Seat>[]} */
  const columns = [
    {
      title: "Player",
      cell: (seat) => h(sides[seat.side].placing === 1 ? "b" : "span", {}, playerLink(seat)),
    },
    { title: "Side", cell: (seat) => seat.side + 1, look: "number wide" },
    { title: "Score", cell: (seat) => sides[seat.side].score, look: "number" },
    { title: "Waited", cell: (seat) => duration(seat.wait), look: "number wide" },
    {
      title: "Ping",
      cell: ({ ping }) => (ping === null ? NONE : `${ping} ms`),
      look: "number wide",
    },
    { title: "Rating", cell: (seat) => rating(seat.rating), look: "number" },
    { title: "Skill", cell: (seat) => rating(seat.skill), look: "number wide" },
    {
      title: "Change",
      cell: ({ rating_change: by }) => (by ? signedTenths(by) : NONE),
      look: "number",
    },
    { title: "Coins", cell: ({ coins }) => (coins ? signed(coins) : NONE), look: "number wide" },
  ];
  return table(columns, players, (seat) => seat.player, "");
}
