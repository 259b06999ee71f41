/** @import { Bot } from "mineflayer" */
import loadChat from "prismarine-chat";

const MAX_LINES = 1000;
/** A client fades an action bar that is not sent again. */
const ACTION_BAR_MS = 3000;
const FIRST_HOTBAR_SLOT = 36;
const HOTBAR_SLOTS = 9;
/** Before 1.17, one packet has an action for each part of a title. */
const SET_TITLE = 0;
/** The entity that draws a boss bar on 1.8, and the indexes of its metadata. */
const WITHER = { type: 64, name: 2, health: 6, fullHealth: 300 };

/** @typedef {{ slot: number, icon: string, name: string }} ShownItem */

/** What one client has on its screen, as plain text. */
export class Screen {
  /** @type {{ text: string, click?: { action: string, value?: string } }[]} */
  chat = [];
  /** @type {string[]} */
  titles = [];
  #bot;
  #actionBar = { text: "", at: 0 };
  /** @type {any} */
  #chatLibrary;

  /** @param {Bot} bot */
  constructor(bot) {
    this.#bot = bot;
    bot.on("message", (message, position) => {
      const text = withoutCodes(message.toString());
      if (position === "game_info") this.#showActionBar(text);
      else keep(this.chat, { text, click: message.json.clickEvent ?? message.json.click_event });
    });
    // mineflayer has no event for this packet, and does not decode a title's components.
    bot._client.on("action_bar", ({ text }) => this.#showActionBar(this.#plain(text)));
    bot._client.on("set_title_text", ({ text }) => keep(this.titles, this.#plain(text)));
    bot._client.on("title", ({ action, text }) => {
      if (action === SET_TITLE) keep(this.titles, this.#plain(text));
    });
  }

  get actionBar() {
    return performance.now() - this.#actionBar.at < ACTION_BAR_MS ? this.#actionBar.text : "";
  }

  /** @returns {{ text: string, fill: number }[]} */
  get bossBars() {
    if (this.#bot.registry.isOlderThan("1.9")) {
      return Object.values(this.#bot.entities)
        .filter(({ entityType }) => entityType === WITHER.type)
        .map(({ metadata }) => ({
          text: withoutCodes(String(metadata[WITHER.name])),
          fill: Math.round(Number(metadata[WITHER.health])) / WITHER.fullHealth,
        }));
    }
    return /** @type {any} */ (this.#bot).bossBars.map((/** @type {any} */ bar) => ({
      text: withoutCodes(String(bar.title)),
      fill: bar.health,
    }));
  }

  /** The named items, by hotbar slot from 0. */
  get hotbar() {
    const slots = this.#bot.inventory.slots.slice(
      FIRST_HOTBAR_SLOT,
      FIRST_HOTBAR_SLOT + HOTBAR_SLOTS,
    );
    return this.#items(slots).filter(({ name }) => name);
  }

  get menu() {
    const window = this.#bot.currentWindow;
    return window ? this.#items(window.slots.slice(0, window.inventoryStart)) : [];
  }

  /**
   * @param {Bot["inventory"]["slots"]} slots
   * @returns {ShownItem[]}
   */
  #items(slots) {
    return slots.flatMap((item, slot) => {
      if (!item) return [];
      const name =
        item.customName ?? /** @type {any} */ (item).componentMap?.get("item_name")?.data;
      return { slot, icon: item.name, name: name ? this.#plain(name) : "" };
    });
  }

  /** @param {string} text */
  #showActionBar(text) {
    this.#actionBar = { text, at: performance.now() };
  }

  /** @param {unknown} component As NBT or as JSON. */
  #plain(component) {
    this.#chatLibrary ??= /** @type {any} */ (loadChat)(this.#bot.registry);
    return withoutCodes(this.#chatLibrary.fromNotch(component).toString());
  }
}

/** @param {string} text */
function withoutCodes(text) {
  return text.replace(/§./g, "");
}

/**
 * @template T
 * @param {T[]} lines
 * @param {T} line
 */
function keep(lines, line) {
  if (lines.push(line) > MAX_LINES) lines.shift();
}
