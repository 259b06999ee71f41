/** @import { Link } from "../link/link.js" */
/** @import { Setup } from "../link/messages.js" */
/** @import { Packet, Server } from "../squid/server.js" */
/** @import { Member } from "./member.js" */
import { intercept } from "../squid/intercept.js";
import { showChat } from "./screen.js";

/** The player id that stands for the console. */
export const NOBODY = "00000000-0000-0000-0000-000000000000";
const MAX_LINE = 512;
const NODE = { root: 0, literal: 1, argument: 2 };

/** The daemon's chat commands: declares, forwards and completes them. */
export class Commands {
  #server;
  #link;
  #unreachable;
  /** The permission for each name and alias. @type {Map<string, string>} */
  #permissions = new Map();
  /** Only a player's latest Tab is answered. @type {Map<Member, { id: number, request: Packet }>} */
  #completing = new Map();

  /**
   * @param {Server} server
   * @param {Link} link
   * @param {string} unreachableText
   */
  constructor(server, link, unreachableText) {
    this.#server = server;
    this.#link = link;
    this.#unreachable = { text: unreachableText };
  }

  /** @param {Setup} setup */
  define({ commands }) {
    this.#permissions.clear();
    for (const { name, aliases, permission } of commands) {
      for (const word of [name, ...aliases]) this.#permissions.set(word.toLowerCase(), permission);
    }
  }

  /** Lets the console use the daemon's commands, with or without a slash. */
  listenToConsole() {
    const { handleCommand } = this.#server;
    this.#server.handleCommand = async (typed) => {
      const command = typed.trim().replace(/^\//, "");
      if (!this.#isOurs(command)) return handleCommand(typed);
      if (!this.#link.up) return this.tellConsole(this.#unreachable);
      this.#link.send({ type: "command", player: NOBODY, line: clip(`/${command}`) });
    };
  }

  /** @param {{ text: string }} chat */
  tellConsole({ text }) {
    this.#server.info(`[kitqueue] ${text.replace(/§./g, "")}`);
  }

  /** @param {Member} member */
  listen(member) {
    const { player } = member;
    intercept(player, "chat_command", ({ command }) => {
      const ours = this.#isOurs(command);
      if (ours) this.run(member, `/${command}`);
      return ours;
    });
    // flying-squid's own answer has the shape of 1.12's packet, so it gets none to answer.
    intercept(player, "tab_complete", (request) => {
      this.#complete(member, request);
      return true;
    });
    player.once("disconnected", () => this.#completing.delete(member));
  }

  /**
   * @param {Member} member
   * @param {string} line
   */
  run(member, line) {
    if (!this.#link.up) return showChat(member.player, this.#unreachable);
    member.report();
    this.#link.send({ type: "command", player: member.id, line: clip(line) });
  }

  /**
   * Tells the client which commands there are, and to ask about their arguments.
   * @param {Member} member
   */
  declare(member) {
    const names = this.#namesFor(member);
    const rest = {
      flags: { command_node_type: NODE.argument, has_command: 1, has_custom_suggestions: 1 },
      children: [],
      extraNodeData: {
        name: "arguments",
        parser: "brigadier:string",
        properties: "GREEDY_PHRASE",
        suggestionType: "minecraft:ask_server",
      },
    };
    const literals = names.map((name) => ({
      flags: { command_node_type: NODE.literal, has_command: 1 },
      children: [1],
      extraNodeData: { name },
    }));
    const root = { flags: { command_node_type: NODE.root }, children: names.map((_, i) => i + 2) };
    member.player._client.write("declare_commands", {
      nodes: [root, rest, ...literals],
      rootIndex: 0,
    });
  }

  /** @param {{ id: number, options: string[] }} completions */
  completed({ id, options }) {
    for (const [member, pending] of this.#completing) {
      if (pending.id !== id) continue;
      this.#completing.delete(member);
      suggest(member, pending.request, options);
    }
  }

  /** @param {string} command */
  #isOurs(command) {
    const word = firstWord(command);
    // Before the first setup, any command that flying-squid lacks may be the daemon's.
    const mayBeOurs = this.#permissions.size === 0 && !(word in this.#server.commands.hash);
    return mayBeOurs || this.#permissions.has(word);
  }

  /** @param {Member} member */
  #namesFor(member) {
    const ours = [...this.#permissions].filter(([, node]) => member.may(node));
    const squids = Object.entries(this.#server.commands.hash).filter(
      ([, command]) => member.player.op || !command.params.op,
    );
    return [...new Set([...ours, ...squids].map(([name]) => name))];
  }

  /**
   * @param {Member} member
   * @param {Packet} request
   */
  #complete(member, request) {
    const words = request.text.replace(/^\//, "").toLowerCase().split(" ");
    if (words.length > 1 && this.#permissions.has(words[0])) {
      const id = this.#link.nextId();
      this.#completing.set(member, { id, request });
      member.report();
      this.#link.send({ type: "complete", id, player: member.id, line: clip(request.text) });
      return;
    }
    const names =
      words.length > 1 ? this.#server.players.map((each) => each.username) : this.#namesFor(member);
    suggest(
      member,
      request,
      names.filter((name) => name.toLowerCase().startsWith(words.at(-1))),
    );
  }
}

/**
 * @param {Member} member
 * @param {Packet} request
 * @param {string[]} options For the last word.
 */
function suggest(member, { transactionId, text }, options) {
  const start = Math.max(text.lastIndexOf(" ") + 1, text.startsWith("/") ? 1 : 0);
  const matches = options.map((match) => ({ match }));
  member.player._client.write("tab_complete", {
    transactionId,
    start,
    length: text.length - start,
    matches,
  });
}

/** @param {string} command */
function firstWord(command) {
  return command.split(" ")[0].toLowerCase();
}

/** @param {string} line */
function clip(line) {
  return [...line].slice(0, MAX_LINE).join("");
}
