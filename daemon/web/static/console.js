// Runs the dashboard: picks the page from the address, and keeps it current.

import { loadActions } from "./lib/actions.js";
import * as api from "./lib/api.js";
import { h, render, renderSteadily } from "./lib/dom.js";
import { asRefusal } from "./lib/http.js";
import { audit } from "./pages/audit.js";
import { bans } from "./pages/bans.js";
import { kit } from "./pages/kit.js";
import { login } from "./pages/login.js";
import { matchPage } from "./pages/match.js";
import { matches } from "./pages/matches.js";
import { overview } from "./pages/overview.js";
import { playerPage } from "./pages/player.js";
import { players } from "./pages/players.js";
import { rewards } from "./pages/rewards.js";
import { seasons } from "./pages/seasons.js";
import { tournaments } from "./pages/tournaments.js";
import { staff } from "./pages/staff.js";
import { ACTED } from "./views/dialog.js";
import { frame } from "./views/frame.js";
import { currentPlace } from "./views/links.js";

/** @import { Token, View, Visit } from "./lib/types.js" */

const REFRESH_MS = 2000;
/** A daemon that takes longer than this over a page is shown as not answering. */
const PATIENCE_MS = 3000;
const app = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @type {Map<string, (visit: Visit) => Promise<View>>} */
const PAGES = new Map([
  ["kits", kit],
  ["matches", (visit) => (visit.subject || visit.query.id ? matchPage(visit) : matches(visit))],
  ["players", (visit) => (visit.subject ? playerPage(visit) : players(visit))],
  ["bans", bans],
  ["seasons", seasons],
  ["tournaments", tournaments],
  ["rewards", rewards],
  ["audit", audit],
  ["staff", staff],
]);

/** @type {Token | null} */
let token = null;
/** @type {View | null} The page on show. It stays there, greyed out, while the daemon is away. */
let view = null;
let latestTurn = 0;
let timer = 0;

/** @param {typeof render} draw Only a refresh that nobody asked for keeps the rows steady. */
async function refresh(draw = render) {
  const turn = ++latestTurn;
  clearTimeout(timer);
  if (!api.hasToken()) return showLogin();
  const place = currentPlace();
  timer = setTimeout(() => showTrouble(place, "The daemon does not answer."), PATIENCE_MS);
  const loaded = await load(place).catch(asRefusal);
  if (turn !== latestTurn) return;
  clearTimeout(timer);

  if (loaded instanceof Error) {
    if (loaded.status === 401) return logOut();
    showTrouble(place, loaded.message);
  } else {
    view = loaded;
    const content = h("div", { class: "stack", "data-key": place.path }, view.content);
    draw(app, frame({ section: place.section, token, trouble: null, content, logOut }));
  }
  document.title = view ? `${view.title} · kitqueue` : "kitqueue";
  const pauseMs = view?.refreshMs ?? REFRESH_MS;
  if (!document.hidden) timer = setTimeout(() => refresh(renderSteadily), pauseMs);
}

/** @param {ReturnType<typeof currentPlace>} place */
async function load({ section, subject, query }) {
  if (!token) [token] = await Promise.all([api.get(["token"]), loadActions()]);
  const page = PAGES.get(section) ?? overview;
  return page({ subject, query });
}

/**
 * Says why the page is not current, and leaves it as it stands.
 * @param {ReturnType<typeof currentPlace>} place
 * @param {string} trouble
 */
function showTrouble({ section }, trouble) {
  const content = view && app.querySelector("main > .stack");
  render(app, frame({ section, token, trouble, content, logOut }));
}

function showLogin() {
  token = view = null;
  document.title = "Log in · kitqueue";
  render(app, login(refresh));
  app.querySelector("label")?.control?.focus();
}

function logOut() {
  api.logOut();
  void refresh();
}

window.addEventListener("hashchange", async () => {
  view = null;
  await refresh();
  // If the link that was followed is gone, the keyboard goes on from the top of the new page.
  if (document.activeElement === document.body) app.querySelector("h1")?.focus();
});
window.addEventListener(ACTED, () => refresh());
document.addEventListener("visibilitychange", () => refresh());
void refresh();
