import { readList } from "../lib/actions.js";
import { count } from "../lib/format.js";
import { actionButton } from "../views/dialog.js";
import { filterForm, searched } from "../views/filters.js";
import { playerLink, to } from "../views/links.js";
import { badge, buttons, card, heading, isolated, muted, pager, table } from "../views/parts.js";

/** @import { Page, Reward, View, Visit } from "../lib/types.js" */

const TONES = /** @type {const} */ ({
  owed: "warn",
  held: "bad",
  paid: "good",
  cancelled: "plain",
});
const FILTERS = [
  { name: "player", label: "Player" },
  {
    name: "state",
    label: "Any state",
    choices: Object.keys(TONES).map((state) => ({ value: state, text: state })),
  },
];

/** @type {import("../views/parts.js").Column<Reward>[]} */
const COLUMNS = [
  { title: "Player", cell: playerLink },
  { title: "State", cell: ({ state }) => badge(state, TONES[state]) },
  { title: "Reward", cell: (reward) => [prize(reward), " ", muted(note(reward))], look: "line" },
  {
    title: "For",
    cell: ({ source, occasion, title, place }) =>
      muted(`#${place} in ${title}, ${source === "season" ? `season ${occasion}` : source}`),
    look: "line",
  },
  { title: "", cell: rewardButtons, look: "number" },
];

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function rewards({ query }) {
  const { player, state } = query;
  /** @type {Promise<Page<Reward>>} */
  const asked = readList(["granted-rewards"], query, { player, state });
  const page = await searched(asked);
  const none = player || state ? "No reward fits." : "Nobody has won a reward yet.";
  const body = [
    table(COLUMNS, page.items, (reward) => reward.id, page.problem ?? none),
    pager(page, (offset) => to(["rewards"], { ...query, offset })),
  ];
  return {
    title: "Rewards",
    content: [
      heading("Rewards"),
      filterForm("rewards", FILTERS, query),
      card("Won", body, page.total !== null && muted(count(page.total))),
    ],
  };
}

/** @param {Reward} reward */
function prize({ kind, coins, text }) {
  return kind === "coins" ? `${count(coins)} coins` : [muted(`${kind} `), isolated(text)];
}

/** @param {Reward} reward */
function note({ kind, state, server, needs_login: needsLogin }) {
  if (state === "held") return "(held while they are banned)";
  if (state === "owed" && server) return `(handed to ${server}, which has not answered)`;
  return state === "owed" && (needsLogin || kind === "message") && "(waits for their login)";
}

/** @param {Reward} reward */
function rewardButtons({ id, name, kind, state, server }) {
  const offer = { about: `this ${kind === "coins" ? "payment" : kind} for ${name}`, given: { id } };
  const isUnpaid = state === "owed" || state === "held";
  const canResend = isUnpaid ? server !== null : kind !== "coins" || state === "cancelled";
  return buttons(
    canResend && actionButton("reward resend", { ...offer, label: "Resend" }),
    isUnpaid && actionButton("reward cancel", { ...offer, label: "Withhold" }),
  );
}
