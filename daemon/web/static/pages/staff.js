// Shows the staff's tokens, and every action that this token may use, even if no page offers it.

import { allowedAction, allowedActions } from "../lib/actions.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { date } from "../lib/format.js";
import { actionButton } from "../views/dialog.js";
import { badge, card, heading, isolated, muted, prose, table } from "../views/parts.js";

/** @import { Action, Member, View } from "../lib/types.js" */
/** @import { Column } from "../views/parts.js" */

/** @returns {Promise<View>} */
export async function staff() {
  const tokens = allowedAction("staff list") && tokensCard((await get(["staff"])).items);
  return { title: "Staff", content: [heading("Staff"), tokens, actionsCard()] };
}

/** @param {Member[]} members */
function tokensCard(members) {
  /** @type {Column<Member>[]} */
  const columns = [
    { title: "Name", cell: ({ name }) => isolated(name) },
    { title: "Role", cell: ({ role }) => badge(role) },
    { title: "Added", cell: (member) => muted(date(member.added_at)), look: "wide" },
    {
      title: "",
      cell: ({ name }) =>
        actionButton("staff remove", {
          label: "Remove",
          about: `${name}'s token`,
          given: { name },
        }),
      look: "number",
    },
  ];
  return card(
    "Tokens",
    table(columns, members, ({ name }) => name, "Nobody has a token of their own yet."),
    actionButton("staff add", { label: "Add a token" }),
  );
}

function actionsCard() {
  /** @type {Column<Action>[]} */
  const columns = [
    { title: "Action", cell: ({ name }) => h("b", {}, name) },
    {
      title: "What it does",
      cell: ({ help }) => muted(prose(help.split("\n\n")[0])),
      look: "line",
    },
    {
      title: "",
      cell: ({ name }) => actionButton(name, { label: "Run", about: name }),
      look: "number",
    },
  ];
  const actions = allowedActions().filter((action) => action.method === "POST");
  return card(
    "What you may do",
    table(columns, actions, ({ name }) => name, "This token only looks."),
  );
}
