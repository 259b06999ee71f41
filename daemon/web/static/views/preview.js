// Shows what an action would do to each player.

import { h } from "../lib/dom.js";
import { chance, count, signed, signedTenths } from "../lib/format.js";
import { isolated, muted, table } from "./parts.js";

/** @import { Effect, Preview } from "../lib/types.js" */

/** @type {[keyof Effect, string, (value: number) => string][]} */
const FIGURES = [
  ["rating_change", "Rating", signedTenths],
  ["past_change", "Past seasons", signedTenths],
  ["coins", "Coins", signed],
  ["debt", "Debt", count],
];

/**
 * A column appears only if it holds something.
 * @param {Preview} preview
 */
export function previewOf({ summary, players }) {
  const hasSeveralKits = players.some((each) => each.kit !== players[0].kit);
  /** @type {import("./parts.js").Column<Effect>[]} */
  const columns = [
    {
      title: "Player",
      cell: ({ name, kit }) => [isolated(name), hasSeveralKits && muted(` ${kit}`)],
    },
  ];
  if (players.some((each) => each.chance !== null)) {
    columns.push({ title: "Chance", cell: (each) => chance(each.chance), look: "number" });
  }
  for (const [name, title, format] of FIGURES) {
    const cell = (/** @type {Effect} */ each) => !!each[name] && format(Number(each[name]));
    if (players.some((each) => each[name])) columns.push({ title, cell, look: "number" });
  }
  return [
    h("h3", {}, "If you confirm"),
    h("p", { class: "lines" }, summary),
    players.length > 0 && table(columns, players, (each) => `${each.player} ${each.kit}`, ""),
  ];
}
