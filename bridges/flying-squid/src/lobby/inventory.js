/** @import { Hotbar, Item } from "../link/messages.js" */
/** @import { Player, Server } from "../squid/server.js" */
import loadItem from "prismarine-item";
import { intercept } from "../squid/intercept.js";
import { EMPTY_SLOT, toSlot } from "./items.js";

const FIRST_STORAGE_SLOT = 9;
const FIRST_HOTBAR_SLOT = 36;
const OFF_HAND_SLOT = 45;
const MAIN_HAND = 0;
/** The click mode of a number key. flying-squid ignores it, while the client moves the item. */
const HOTBAR_SWAP = 2;
/** `block_dig` statuses: drop the stack, drop one, swap hands. */
const MOVES_HELD_ITEM = [3, 4, 6];
/** A right click on a block arrives as two packets. */
const SAME_CLICK_MS = 200;
const WEAPON = { slot: 0, icon: "iron_sword", name: "" };

/**
 * What a player sees in their inventory. The lobby items and the arena's weapon are only drawn
 * over the real one, so that none can be dropped, copied or saved, and nothing is lost.
 */
export class InventoryView {
  #server;
  #player;
  #fighting = false;
  /** The lobby items, by hotbar slot. @type {Map<number, { item: Item, command?: string }>} */
  #hotbar = new Map();
  #lastUse = -Infinity;

  /**
   * @param {Server} server
   * @param {Player} player
   * @param {(line: string) => void} runCommand
   */
  constructor(server, player, runCommand) {
    this.#server = server;
    this.#player = player;
    for (const name of ["use_item", "block_place"]) {
      intercept(player, name, ({ hand }) => this.#use(hand, runCommand));
    }
    intercept(player, "block_dig", ({ status }) => {
      return MOVES_HELD_ITEM.includes(status) ? this.#undoIf(this.#holdsIt()) : this.#fighting;
    });
    intercept(player, "window_click", ({ slot, mode }) =>
      this.#undoIf(this.#covers(slot) || mode === HOTBAR_SWAP),
    );
  }

  /** @param {Hotbar} hotbar */
  setHotbar({ item, command, extras = [] }) {
    const entries = item ? [...extras, { item, command }] : extras;
    this.#hotbar = new Map(entries.map((entry) => [entry.item.slot, entry]));
    this.draw();
  }

  /** @param {boolean} fighting */
  setFighting(fighting) {
    this.#fighting = fighting;
    this.draw();
  }

  draw() {
    const packet = { windowId: 0, stateId: 0, items: this.#slots(), carriedItem: EMPTY_SLOT };
    this.#player._client.write("window_items", packet);
  }

  /** Returns the part of the inventory that shows under a chest's slots. */
  storage() {
    return this.#slots().slice(FIRST_STORAGE_SLOT, OFF_HAND_SLOT);
  }

  #slots() {
    const { toNotch } = /** @type {any} */ (loadItem)(this.#server.registry);
    const real = /** @type {any[]} */ (this.#player.inventory.slots);
    const slots = Array.from(real, (item) =>
      item && !this.#fighting ? toNotch(item) : EMPTY_SLOT,
    );
    const drawn = this.#fighting ? [WEAPON] : [...this.#hotbar.values()].map(({ item }) => item);
    for (const item of drawn) slots[FIRST_HOTBAR_SLOT + item.slot] = toSlot(this.#server, item);
    return slots;
  }

  /** @param {number} slot */
  #covers(slot) {
    return this.#fighting || this.#hotbar.has(slot - FIRST_HOTBAR_SLOT);
  }

  #holdsIt() {
    return this.#covers(FIRST_HOTBAR_SLOT + this.#player.heldItemSlot);
  }

  /**
   * The client moves an item without waiting for the server, so a refusal is a redraw.
   * @param {boolean} refused
   */
  #undoIf(refused) {
    if (refused) this.draw();
    return refused;
  }

  /**
   * @param {number} hand
   * @param {(line: string) => void} runCommand
   */
  #use(hand, runCommand) {
    if (!this.#undoIf(this.#holdsIt())) return false;
    const command = this.#hotbar.get(this.#player.heldItemSlot)?.command;
    const now = performance.now();
    if (command && hand === MAIN_HAND && !this.#fighting && now - this.#lastUse > SAME_CLICK_MS) {
      this.#lastUse = now;
      runCommand(command);
    }
    return true;
  }
}
