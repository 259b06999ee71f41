// The buttons that change something, and what each asks first.

import { get, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, NONE, share, signed } from "../lib/format.js";
import { newKey, pay, pendingPayment } from "../lib/payments.js";
import { isolated, muted, table } from "./parts.js";

/** @import { Identity, KitName, KitStatus, Match, PlayerStats, Preview } from "../lib/types.js" */

/** @param {import("../lib/dialog.js").Action} action */
function button(action) {
  const { label, question, danger } = action;
  const props = { class: danger && "danger", title: question, "data-key": "action" };
  return h("button", { ...props, onclick: () => ask(action) }, label);
}

/**
 * @param {string} label
 * @param {import("../lib/dom.js").Props} props
 */
function numberField(label, props) {
  return h("label", {}, label, h("input", { type: "number", required: true, ...props }));
}

/**
 * @param {boolean} locked
 * @param {KitStatus} [kit] Left out, every kit.
 */
export function lock(locked, kit) {
  const verb = locked ? "Unlock" : "Lock";
  const queue = kit?.queue_type ? `${kit.kit}:${kit.queue_type}` : kit?.id;
  return button({
    label: kit ? verb : `${verb} all`,
    question: `${verb} ${kit ? kit.name : "every queue"}?`,
    effect: locked
      ? `Players can join again.${kit ? "" : " Locks on single kits are lifted too."}`
      : "Everyone who waits is taken out and told why. Running matches finish.",
    run: () => post([verb.toLowerCase()], { kit: queue }),
  });
}

export function reload() {
  return button({
    label: "Reload",
    question: "Reload config.yml and lang/?",
    effect: "Every queue and match is kept. If a file has a problem, nothing changes.",
    run: () => post(["reload"]),
  });
}

/** @param {number} season */
export function rotate(season) {
  return button({
    label: "Rotate season",
    question: `End season ${season}?`,
    effect:
      "The queues lock, running matches finish, and unfinished ones are resolved. Then the " +
      "leaderboards are archived, rewards are given and ratings are reset. This cannot be undone.",
    danger: true,
    fields: () =>
      numberField("Share of a lead to keep (0 to 1)", {
        name: "keep",
        min: 0,
        max: 1,
        step: "any",
        required: false,
        placeholder: "As season.keep in config.yml",
      }),
    run: (form) => {
      const keep = form.get("keep") ? Number(form.get("keep")) : null;
      return post(["seasons", "rotate"], { season, keep });
    },
  });
}

/** @param {{name: string, draining: boolean}} server */
export function drain({ name, draining }) {
  return button({
    label: draining ? "Undrain" : "Drain",
    question: `${draining ? "Undrain" : "Drain"} ${name}?`,
    effect: draining
      ? "It gets new matches again."
      : "It gets no new matches until it has restarted. Those running there finish.",
    run: () => post(["servers", name, draining ? "undrain" : "drain"]),
  });
}

/**
 * @param {string} match
 * @param {"resolve" | "void"} action
 */
async function effects(match, action) {
  /** @type {Preview} */
  const { stake, players } = await get(["matches", match, "preview"], { action });
  /** @type {import("./parts.js").Column<Preview["players"][number]>[]} */
  const columns = [
    { title: "Player", cell: ({ name }) => isolated(name) },
    { title: "Chance", cell: ({ chance }) => share(chance), look: "number" },
    { title: "Rating", cell: ({ rating_change: by }) => (by ? signed(by) : NONE), look: "number" },
    { title: "Coins", cell: ({ coins }) => (stake ? signed(coins) : NONE), look: "number" },
  ];
  const staked = muted(stake ? `Each staked ${count(stake)} coins.` : "Nothing is staked.");
  return [table(columns, players, ({ player }) => player, ""), staked];
}

/** @param {Match} match */
export function repairMatch({ id, kit_name: kit, sides, state }) {
  const names = sides.slice(0, 2).map((side) => side.players[0].name);
  const which = `the ${kit} match of ${names.join(" and ")}`;
  const resolve = button({
    label: "Resolve",
    question: `Resolve ${which}?`,
    effect:
      sides.length === 2
        ? "It ends now. Ratings and stakes are settled by each side's chance of winning."
        : "It ends now. With more than two sides it counts for nothing, and stakes go back.",
    preview: () => effects(id, "resolve"),
    run: () => post(["matches", id, "resolve"]),
  });
  const annul = button({
    label: "Void",
    question: `Void ${which}?`,
    effect: "Its rating changes are reversed and its stakes returned. This cannot be undone.",
    danger: true,
    preview: () => effects(id, "void"),
    run: () => post(["matches", id, "void"]),
  });
  const open = state === "running" || state === "unfinished";
  const settled = state === "finished" || state === "resolved";
  return h("div", { class: "buttons" }, open && resolve, (open || settled) && annul);
}

/**
 * @param {Identity} who
 * @param {KitName[]} kits
 */
export function setRating({ player, name }, kits) {
  const options = () => kits.map((kit) => h("option", { value: kit.id }, kit.name));
  return button({
    label: "Set rating",
    question: `Set a rating for ${name}?`,
    effect: "It holds for this season, and shows in their rating history.",
    fields: () => [
      h("label", {}, "Kit", h("select", { name: "kit" }, options())),
      numberField("Rating", { name: "rating", step: "any" }),
    ],
    run: (form) => {
      const body = { kit: form.get("kit"), rating: Number(form.get("rating")) };
      return post(["players", player, "rating"], body);
    },
  });
}

/** @param {Identity} who */
export function moveCoins({ player, name }) {
  return button({
    label: "Move coins",
    question: `Give or take ${name}'s coins?`,
    effect: "A negative amount is taken, if they have that many.",
    fields: () => {
      const pending = pendingPayment(player);
      const amount = { name: "amount", step: 1, value: pending?.amount, readonly: !!pending };
      return [
        pending && h("p", { class: "warn" }, "This payment is pending. It is made only once."),
        numberField("Coins", amount),
        h("input", { type: "hidden", name: "key", value: pending?.key ?? newKey() }),
      ];
    },
    run: (form) => pay(player, { amount: Number(form.get("amount")), key: `${form.get("key")}` }),
  });
}

/** @param {PlayerStats} stats */
export function repairPlayer({ player, name, banned }) {
  return [
    button({
      label: "Release",
      question: `Release ${name}?`,
      effect: "They are freed from their queues, their cooldown and their match.",
      run: () => post(["players", player, "release"]),
    }),
    button({
      label: banned ? "Unban" : "Ban",
      question: `${banned ? "Unban" : "Ban"} ${name}?`,
      effect: `They ${banned ? "may again" : "may no longer"} join rated and staked kits.`,
      danger: !banned,
      run: () => post(["players", player, banned ? "unban" : "ban"]),
    }),
    button({
      label: "Erase",
      question: `Erase ${name}?`,
      effect: "Their name and UUID are removed from everything stored. This cannot be undone.",
      danger: true,
      run: async () => {
        const done = await post(["players", player, "erase"]);
        location.hash = "#/players";
        return done;
      },
    }),
  ];
}
