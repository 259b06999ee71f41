/** @import { Menu, Send } from "../link/messages.js" */
/** @import { Packet, Player, Server } from "../squid/server.js" */
/** @import { InventoryView } from "./inventory.js" */
import { intercept } from "../squid/intercept.js";
import { EMPTY_SLOT, toSlot } from "./items.js";
import { component } from "./text.js";

const ROW_SLOTS = 9;
/** The menu's window ids stay clear of those that flying-squid gives its own chests. */
const FIRST_WINDOW_ID = 101;
const WINDOW_IDS = 25;
/** The modes of a plain click and a shift click. The rest are drags, drops and swaps. */
const CLICK_MODES = [0, 1];

/** One player's chest menu, from which nothing can be taken. */
export class ChestMenu {
  #server;
  #player;
  #inventory;
  #send;
  #opened = 0;
  /** @type {Menu | null} */
  #menu = null;

  /**
   * @param {Server} server
   * @param {Player} player
   * @param {InventoryView} inventory
   * @param {Send} send
   */
  constructor(server, player, inventory, send) {
    this.#server = server;
    this.#player = player;
    this.#inventory = inventory;
    this.#send = send;
    intercept(player, "window_click", (click) => this.#click(click));
    player._client.on("close_window", ({ windowId }) => {
      if (windowId === this.#windowId) this.#forget();
    });
  }

  /** @param {Menu} menu */
  show(menu) {
    const old = this.#menu;
    if (menu.refresh && old?.menu !== menu.menu) return;
    this.#menu = menu;
    if (!menu.refresh) this.#opened += 1;
    if (!menu.refresh || menu.rows !== old?.rows || menu.title !== old.title) {
      this.#player._client.write("open_window", {
        windowId: this.#windowId,
        inventoryType: menu.rows - 1, // generic_9x1 to generic_9x6
        windowTitle: component(menu.title),
      });
    }
    this.#draw(menu);
  }

  close() {
    if (this.#menu) this.#player._client.write("close_window", { windowId: this.#windowId });
    this.#forget();
  }

  get #windowId() {
    return FIRST_WINDOW_ID + (this.#opened % WINDOW_IDS);
  }

  #forget() {
    if (!this.#menu) return;
    this.#send({ type: "menu_closed", player: this.#player.uuid, menu: this.#menu.menu });
    this.#menu = null;
    this.#inventory.draw();
  }

  /** @param {Menu} menu */
  #draw({ rows, items }) {
    const slots = Array.from({ length: rows * ROW_SLOTS }, (_, slot) => {
      const item = items.find((each) => each.slot === slot);
      return item ? toSlot(this.#server, item) : EMPTY_SLOT;
    });
    this.#player._client.write("window_items", {
      windowId: this.#windowId,
      stateId: 0,
      items: [...slots, ...this.#inventory.storage()],
      carriedItem: EMPTY_SLOT,
    });
  }

  /** @param {Packet} click */
  #click({ windowId, slot, mode }) {
    const menu = this.#menu;
    if (menu && windowId === this.#windowId) {
      this.#draw(menu);
      if (CLICK_MODES.includes(mode) && menu.items.some((item) => item.slot === slot)) {
        this.#send({ type: "menu_click", player: this.#player.uuid, menu: menu.menu, slot });
      }
    }
    return windowId >= FIRST_WINDOW_ID;
  }
}
