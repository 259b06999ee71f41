/** @import { Link } from "../link/link.js" */
/** @import { Incoming, PlayerId, Send, Setup } from "../link/messages.js" */
/** @import { Settings } from "../settings.js" */
/** @import { Player, Server } from "../squid/server.js" */
import { transfer } from "../squid/proxy.js";
import { Commands, NOBODY } from "./commands.js";
import { InventoryView } from "./inventory.js";
import { Member } from "./member.js";
import { ChestMenu } from "./menu.js";
import { Permissions } from "./permissions.js";
import { showActionBar, showChat, showTitle } from "./screen.js";
import { Teasers } from "./teasers.js";

/** Who is online, and everything that the daemon shows them. */
export class Lobby {
  /** @type {Map<PlayerId, Member>} */
  members = new Map();
  #server;
  #settings;
  /** @type {Send} */
  #send;
  #commands;
  #permissions;
  #teasers = new Teasers((id, packet) =>
    this.members.get(id)?.player._client.write("boss_bar", packet),
  );

  /**
   * @param {Server} server
   * @param {Link} link
   * @param {Settings} settings
   */
  constructor(server, link, settings) {
    this.#server = server;
    this.#settings = settings;
    this.#send = (message) => link.send(message);
    this.#commands = new Commands(server, link, settings.unreachableText);
    this.#commands.listenToConsole();
    this.#permissions = new Permissions(settings.grants);
  }

  /** @param {Player} player */
  join(player) {
    const send = this.#send;
    player.op ||= this.#settings.operators.includes(player.username.toLowerCase());
    const inventory = new InventoryView(this.#server, player, (line) =>
      this.#commands.run(member, line),
    );
    const menu = new ChestMenu(this.#server, player, inventory, send);
    /** @type {Member} */
    const member = new Member(player, { inventory, menu, permissions: this.#permissions, send });
    this.members.set(member.id, member);
    this.#commands.listen(member);
    this.#commands.declare(member);
    member.on("permissions", () => this.#commands.declare(member));
    member.announce();
    return member;
  }

  /** @param {Member} member */
  quit({ id }) {
    this.members.delete(id);
    this.#teasers.remove(id);
    this.#send({ type: "player_quit", player: id });
  }

  /** Hides the bars and menus, which would go stale without the daemon, and tells players why. */
  daemonLost() {
    this.#teasers.clear();
    for (const { player, menu } of this.members.values()) {
      menu.close();
      showActionBar(player, "");
      showChat(player, { text: this.#settings.unreachableText });
    }
  }

  /** @param {Incoming} message */
  receive(message) {
    if (message.type === "chat" && message.player === NOBODY)
      return this.#commands.tellConsole(message);
    switch (message.type) {
      case "setup":
        return this.#setUp(message);
      case "completions":
        return this.#commands.completed(message);
      case "action_bars":
        return this.#showActionBars(message.bars);
      case "teaser":
        return this.#teasers.update({
          ...message,
          add: message.add?.filter((id) => this.members.has(id)),
        });
    }
    const member = "player" in message && this.members.get(message.player);
    if (member) deliver(member, message);
  }

  /** @param {Setup} setup */
  #setUp(setup) {
    this.#permissions.defaults = setup.permissions;
    this.#commands.define(setup);
    for (const member of this.members.values()) {
      member.report();
      this.#commands.declare(member);
    }
  }

  /** @param {Record<PlayerId, string>} bars */
  #showActionBars(bars) {
    for (const [id, text] of Object.entries(bars)) {
      const member = this.members.get(id);
      if (member) showActionBar(member.player, text);
    }
  }
}

/**
 * @param {Member} member
 * @param {Incoming} message
 */
function deliver(member, message) {
  switch (message.type) {
    case "chat":
      return showChat(member.player, message);
    case "title":
      return showTitle(member.player, message);
    case "menu":
      return member.menu.show(message);
    case "close_menu":
      return member.menu.close();
    case "hotbar":
      return member.inventory.setHotbar(message);
    case "transfer":
      return transfer(member.player, message.server);
    case "remember":
      member.memo = message.memo;
  }
}
