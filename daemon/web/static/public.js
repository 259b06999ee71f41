// The public leaderboard.

import { h, render } from "./lib/dom.js";
import { asRefusal, request, withQuery } from "./lib/http.js";
import { leaderboard } from "./views/leaderboard.js";
import { empty, heading, isolated, tabs } from "./views/parts.js";

const SEASONS_SHOWN = 7;
const app = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @param {import("./lib/http.js").Query} query */
const href = (query) => withQuery("leaderboard", query);

async function content() {
  const asked = new URLSearchParams(location.search);
  const query = { kit: asked.get("kit"), season: asked.get("season"), offset: asked.get("offset") };
  /** @type {import("./lib/types.js").Leaderboard} */
  const board = await request(withQuery("leaderboard.json", query));
  const newest = Math.min(board.season + Math.floor(SEASONS_SHOWN / 2), board.current_season);
  const seasons = Array.from({ length: Math.min(newest, SEASONS_SHOWN) }, (_, back) => ({
    text: `Season ${newest - back}`,
    href: href({ kit: board.kit, season: newest - back }),
    current: newest - back === board.season,
  }));
  return [
    heading("Leaderboard", tabs("Seasons", seasons)),
    leaderboard(board, href, ({ name }) => isolated(name)),
  ];
}

try {
  render(app, await content());
} catch (error) {
  const back = h("a", { href: href({}) }, "Back to the leaderboard");
  render(app, [heading("Leaderboard", back), empty(asRefusal(error).message)]);
}
