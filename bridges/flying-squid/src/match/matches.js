/** @import { ArenaOrder, Attempt, Ending, MatchStart, PlayerId, Send } from "../link/messages.js" */
/** @import { Member } from "../lobby/member.js" */
/** @import { Server } from "../squid/server.js" */
/** @import { Stranded } from "./stranded.js" */
import { ArenaBuilder } from "./arena.js";
import { Fighter } from "./fighter.js";
import { Match } from "./match.js";

/**
 * @typedef {object} Daemon
 * @property {Send} send
 * @property {(ending: Ending) => void} deliver Sends until acknowledged.
 * @property {() => boolean} backlogged
 * @property {Stranded} stranded Stands in for it while it is down.
 */

/** This server's arenas: those held for players on their way, and those in use. */
export class Matches {
  #server;
  #members;
  #capacity;
  #daemon;
  #builder;
  /** @type {Map<string, { order: ArenaOrder, lease: NodeJS.Timeout }>} */
  #held = new Map();
  /** @type {Map<string, Match>} */
  #running = new Map();

  /**
   * @param {Server} server
   * @param {Map<PlayerId, Member>} members
   * @param {number} capacity
   * @param {Daemon} daemon
   */
  constructor(server, members, capacity, daemon) {
    this.#server = server;
    this.#members = members;
    this.#capacity = capacity;
    this.#daemon = daemon;
    this.#builder = new ArenaBuilder(server);
  }

  get running() {
    return [...this.#running.values()];
  }

  get load() {
    return this.#capacity ? (this.#held.size + this.#running.size) / this.#capacity : 0;
  }

  /** @param {PlayerId} player */
  of(player) {
    return this.running.find(({ fighters }) => fighters.has(player));
  }

  /** @param {ArenaOrder} order */
  hold(order) {
    const { match, attempt } = order;
    // A new attempt voids the old one.
    this.#free(match);
    this.#running.get(match)?.cancel();
    const reason = this.#refusal();
    if (reason) return this.#daemon.send({ type: "arena_failed", match, attempt, reason });
    const lease = setTimeout(() => this.#free(match), order.lease_seconds * 1000);
    this.#held.set(match, { order, lease });
    this.#daemon.send({ type: "arena_ready", match, attempt, cloned: false });
  }

  /** @param {MatchStart} start */
  start(start) {
    const { match: id, attempt } = start;
    const order = this.#held.get(id)?.order;
    if (order?.attempt !== attempt) {
      // The lease ran out as the start was on its way. Silence would leave the players claimed.
      if (!this.#running.has(id))
        this.#daemon.deliver({ type: "match_interrupted", match: id, attempt });
      return;
    }
    this.#free(id);
    const { stranded } = this.#daemon;
    /** @type {Match} */
    const match = new Match(order, start, this.#seat(order), {
      send: this.#daemon.send,
      eliminated: (player) => stranded.eliminated(order, player),
      ended: (ending) => {
        this.#running.delete(id);
        if (!ending) return;
        this.#daemon.deliver(ending);
        stranded.afterFight(order, [...match.fighters.keys()], ending.placings);
      },
    });
    this.#running.set(id, match);
    for (const player of match.fighters.keys()) stranded.forget(player);
    const expected = order.sides.flat().map(({ player }) => player);
    match.begin(expected.filter((player) => !match.fighters.has(player)));
  }

  /** @param {Attempt} cancelled */
  cancel({ match, attempt }) {
    if (this.#held.get(match)?.order.attempt === attempt) this.#free(match);
    const running = this.#running.get(match);
    if (running?.attempt.attempt === attempt) running.cancel();
  }

  /** Without the daemon, a match that has not started never will. */
  freeHeld() {
    for (const { order } of this.#held.values()) {
      this.#daemon.stranded.beforeFight(order);
      this.#free(order.match);
    }
  }

  #refusal() {
    if (this.#held.size + this.#running.size >= this.#capacity) return "every arena is in use";
    return this.#daemon.backlogged() ? "too many results await the daemon" : null;
  }

  /** @param {string} match */
  #free(match) {
    clearTimeout(this.#held.get(match)?.lease);
    this.#held.delete(match);
  }

  /** @param {ArenaOrder} order */
  #seat({ sides }) {
    const starts = this.#builder.build(sides.map((side) => side.length)).flat();
    return sides.flat().flatMap(({ player }, index) => {
      const member = this.#members.get(player);
      if (!member || this.of(player)) return [];
      const home = {
        world: this.#server.overworld,
        position: member.player.spawnPoint.offset(0.5, 0, 0.5),
        yaw: 0,
      };
      return new Fighter(member, starts[index], home);
    });
  }
}
