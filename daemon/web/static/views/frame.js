// Draws what surrounds every page: the bar at the top, and the reason why a page is not current.

import { h } from "../lib/dom.js";
import { to } from "./links.js";
import { badge, isolated } from "./parts.js";

const SECTIONS = {
  "": "Queues",
  matches: "Matches",
  players: "Players",
  bans: "Bans",
  seasons: "Seasons",
  tournaments: "Tournaments",
  rewards: "Rewards",
  audit: "Audit log",
  staff: "Staff",
};

export function brand() {
  const icon = h("img", { src: "static/icon.svg", alt: "", width: 24, height: 24 });
  return h("span", { class: "brand" }, icon, "kitqueue");
}

/**
 * @param {object} frame
 * @param {string} frame.section
 * @param {import("../lib/types.js").Token | null} frame.token
 * @param {string | null} frame.trouble Why the page is not current, if it is not.
 * @param {Node | null} frame.content
 * @param {() => void} frame.logOut
 */
export function frame({ section, token, trouble, content, logOut }) {
  const current = Object.hasOwn(SECTIONS, section) ? section : "";
  const links = Object.entries(SECTIONS).map(([each, text]) =>
    h("a", { href: to([each]), "aria-current": each === current && "page" }, text),
  );
  const session = h(
    "div",
    { class: "buttons" },
    token?.name && isolated(token.name),
    token && badge(token.role === "read" ? "Read-only" : token.role),
    h("button", { onclick: logOut }, "Log out"),
  );
  const nav = h("nav", { "aria-label": "Sections" }, links);
  return [
    h("header", { class: "bar" }, h("div", {}, brand(), nav, session)),
    trouble && h("p", { class: "trouble", role: "alert" }, trouble),
    h("main", { class: trouble && "stale", "data-key": "main" }, content),
  ];
}
