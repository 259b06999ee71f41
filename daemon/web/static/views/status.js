// Shows the warnings and the game servers.

import { h } from "../lib/dom.js";
import { count, share } from "../lib/format.js";
import { actionButton } from "./dialog.js";
import { badge, card, isolated, muted, prose, table } from "./parts.js";

/** @import { ServerReport, Status } from "../lib/types.js" */

const MOST_ALERTS = 6;
const MOST_SERVERS = 12;

/** @param {Status} status */
export function alerts({ alerts: all }) {
  if (all.length === 0) return null;
  const shown = all
    .slice(0, MOST_ALERTS)
    .map(({ message }) => h("p", { class: "notice" }, prose(message)));
  const rest = all.length > MOST_ALERTS && muted("There are more: kitqueue doctor lists them all.");
  return h("section", { class: "notices", "aria-label": "Warnings" }, shown, rest);
}

/**
 * @param {ServerReport[]} servers
 * @param {string | null} moreHref Where the whole list is, if this one may be cut short.
 */
export function serversCard(servers, moreHref) {
  /** @type {import("./parts.js").Column<ServerReport>[]} */
  const columns = [
    { title: "Server", cell: (server) => [isolated(server.name), " ", notes(server)] },
    { title: "Load", cell: figures, look: "line" },
    { title: "", cell: drainButton, look: "number" },
  ];
  const shown = moreHref ? servers.slice(0, MOST_SERVERS) : servers;
  const more = shown.length < servers.length && `Show all ${count(servers.length)}`;
  return card(
    "Servers",
    table(columns, shown, (server) => server.name, "No game server is connected."),
    more && h("a", { href: moreHref }, more),
  );
}

/** @param {ServerReport} server */
function notes({ region, draining, backed_off: isBackedOff, lobby_spawn: hasLobby }) {
  const badges = [
    region && badge(region),
    !hasLobby && badge("No lobby"),
    draining && badge("Draining", "warn"),
    isBackedOff && badge("Backed off", "bad"),
  ];
  return badges.map((each) => each && [each, " "]);
}

/** @param {ServerReport} server */
function figures({ players, matches, load }) {
  const tone = load >= 0.9 ? "bad" : load >= 0.7 ? "warn" : "good";
  const used = h("span", { class: tone }, `${share(load)} load`);
  return muted([`${count(players)} online · hosting ${count(matches)} · `, used]);
}

/** @param {ServerReport} server */
function drainButton({ name, draining }) {
  const given = { server: name, undo: undefined };
  return actionButton(draining ? "undrain" : "drain", { about: name, given });
}
