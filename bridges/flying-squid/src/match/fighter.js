/** @import { Member } from "../lobby/member.js" */
/** @import { Place } from "../squid/teleport.js" */
import { Vec3 } from "vec3";
import { GAME_MODE } from "../lobby/member.js";
import { teleport } from "../squid/teleport.js";
import { FULL_HEALTH } from "./scorecard.js";

/** As in vanilla: the farthest hit that a server accepts, and the pause between two that hurt. */
const REACH = 6;
const INVULNERABLE_MS = 500;
/** The speed of a knockback, in blocks a second. */
const KNOCKBACK = 6;

/** A player's body during a match. Nobody really dies, so there is no death screen. */
export class Fighter {
  #start;
  #home;
  #gameMode;
  #hurtAt = -Infinity;

  /**
   * @param {Member} member
   * @param {Place} start
   * @param {Place} home
   */
  constructor(member, start, home) {
    this.member = member;
    this.#start = start;
    this.#home = home;
    this.#gameMode = member.player.gameMode;
    member.setFighting(true);
  }

  async toStart() {
    const { player } = this.member;
    player.updateHealth(FULL_HEALTH);
    player.setGameMode(GAME_MODE.adventure);
    await teleport(player, this.#start);
  }

  /** @param {Fighter} attacker */
  isOpenTo(attacker) {
    const distance = attacker.member.player.position.distanceTo(this.member.player.position);
    return distance <= REACH && performance.now() - this.#hurtAt >= INVULNERABLE_MS;
  }

  /**
   * @param {Fighter} attacker
   * @param {number} health What is left. With none, they watch the rest of the round.
   */
  hurt(attacker, health) {
    const { player } = this.member;
    this.#hurtAt = performance.now();
    player._writeNearby("hurt_animation", { entityId: player.id, yaw: 0 });
    if (health === 0) return player.setGameMode(GAME_MODE.spectator);
    const { x, z } = player.position.minus(attacker.member.player.position);
    player.updateHealth(health);
    player.sendVelocity(new Vec3(x, 0, z).unit().offset(0, 1, 0).scaled(KNOCKBACK));
  }

  toLobby() {
    const { player } = this.member;
    player.updateHealth(FULL_HEALTH);
    player.setGameMode(this.#gameMode);
    void teleport(player, this.#home);
    this.member.setFighting(false);
  }

  /** flying-squid saves a player who leaves, and must not save them in the arena. */
  restoreForSaving() {
    const { position } = this.#home;
    Object.assign(this.member.player, { position, gameMode: this.#gameMode, health: FULL_HEALTH });
  }
}
