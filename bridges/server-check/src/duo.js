/** @import { Client } from "../../conformance/src/client.js" */
import { FULL_HEALTH } from "../../conformance/src/client.js";

const REACH = 2.5;
/** A little more than the half second for which a hit leaves its victim invulnerable. */
const SWING_MS = 550;
/** Where hits do not knock back, as on Glowstone, a sumo match ends only if somebody steps off. */
const SUMO_SWINGS = 12;
/** Further than this from where they waited, a player has been taken to an arena. */
const AWAY = 50;

/**
 * Two players, of whom the first attacks and the second does not hit back.
 *
 * After a change of world, Glowstone does not show players to each other again. So the attacker
 * remembers the victim's entity, and is told where the victim stands.
 */
export class Duo {
  #attacker;
  #victim;
  #lastSeen;

  /**
   * @param {Client} attacker
   * @param {Client} victim
   */
  constructor(attacker, victim) {
    this.#attacker = attacker;
    this.#victim = victim;
    this.#lastSeen = attacker.entityOf(victim);
    attacker.bot.on("entitySpawn", (entity) => {
      if (entity.username === victim.name) this.#lastSeen = entity;
    });
  }

  get #both() {
    return [this.#attacker, this.#victim];
  }

  async inLobby() {
    await Promise.all(this.#both.map((player) => player.inLobby()));
  }

  /** The attacker swings until the lobby item is back, as players do. That must be harmless. */
  requireUnhurt() {
    for (const { name, health } of this.#both) {
      if (health < FULL_HEALTH)
        throw new Error(`${name} was hurt after the match, and has ${health} health.`);
    }
  }

  async leave() {
    await Promise.all(this.#both.map((player) => player.leave()));
  }

  /**
   * Both queue for a kit. Resolves once they stand in its arena.
   * @param {string} kit
   */
  async meet(kit) {
    const arrivals = this.#both.map((player) => {
      const home = player.bot.entity.position.clone();
      player.say(`/queue ${kit}`);
      const isAway = () => player.bot.entity.position.distanceTo(home) > AWAY;
      return player.until("a teleport to an arena", () => isAway() && !player.lobbyItem);
    });
    await Promise.all(arrivals);
  }

  /**
   * Fights until the kit's rules end the match and both are in the lobby again.
   * @param {string} kit
   * @returns {Promise<number>} How often the attacker swung.
   */
  async fight(kit) {
    const { bot } = this.#attacker;
    let [swings, swungAt] = [0, 0];
    const pursue = () => {
      const target = this.#victim.bot.entity.position;
      const distance = target.distanceTo(bot.entity.position);
      const isOver = this.#both.some((each) => each.bot.game.gameMode === "spectator");
      const stepsOff = kit === "sumo" && swings >= SUMO_SWINGS;
      this.#victim.bot.setControlState("forward", stepsOff && !isOver);
      bot.setControlState("forward", distance > REACH - 1 && !stepsOff && !isOver);
      void bot.lookAt(target.offset(0, bot.entity.height, 0), true);
      if (isOver || distance > REACH || performance.now() - swungAt < SWING_MS) return;
      [swings, swungAt] = [swings + 1, performance.now()];
      if (this.#lastSeen) bot.attack(this.#lastSeen);
    };
    bot.setQuickBarSlot(0);
    bot.on("physicsTick", pursue);
    try {
      await this.#attacker.until("the match to end", () => this.#attacker.lobbyItem);
    } catch (error) {
      const places = this.#both.map(whereIs);
      const lines = [/** @type {Error} */ (error).message, `swings: ${swings}`, ...places];
      throw new Error(lines.join("\n"), { cause: error });
    } finally {
      bot.off("physicsTick", pursue);
      for (const player of this.#both) player.bot.clearControlStates();
    }
    await this.inLobby();
    return swings;
  }
}

/** @param {Client} player */
function whereIs({ name, bot }) {
  const ground = bot.blockAt(bot.entity.position.offset(0, -1, 0))?.name ?? "a chunk never sent";
  return `${name} is at ${bot.entity.position.floored()}, on ${ground}`;
}
