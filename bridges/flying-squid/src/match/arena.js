/** @import { Server } from "../squid/server.js" */
/** @import { Place } from "../squid/teleport.js" */
import loadChunk from "prismarine-chunk";
import { Vec3 } from "vec3";

/** Arenas lie far from any lobby, as flying-squid counts a chunk's users across all worlds. */
const CHUNK = 256;
const WIDTH = 16;
const FLOOR_Y = 64;
const WALL_HEIGHT = 5;
const CENTRE = new Vec3((CHUNK + 0.5) * WIDTH, FLOOR_Y + 1, (CHUNK + 0.5) * WIDTH);
const SPAWN_RADIUS = 4;
/** The share of its slice of the ring that a team spreads over. */
const TEAM_SPREAD = 0.3;

/** Makes arenas: each a walled floor in a world of its own, over two shared chunks. */
export class ArenaBuilder {
  #server;
  #ring;
  #void;

  /** @param {Server} server */
  constructor(server) {
    this.#server = server;
    const Chunk = /** @type {any} */ (loadChunk)(server.registry);
    this.#void = new Chunk();
    this.#ring = new Chunk();
    const { smooth_stone: floor, glass: wall } = server.registry.blocksByName;
    for (let x = 0; x < WIDTH; x++) {
      for (let z = 0; z < WIDTH; z++) {
        const isEdge = [x, z].some((at) => at === 0 || at === WIDTH - 1);
        this.#ring.setBlockStateId(new Vec3(x, FLOOR_Y, z), floor.defaultState);
        for (let y = FLOOR_Y + 1; y <= FLOOR_Y + WALL_HEIGHT; y++) {
          this.#ring.setSkyLight(new Vec3(x, y, z), 15);
          if (isEdge) this.#ring.setBlockStateId(new Vec3(x, y, z), wall.defaultState);
        }
      }
    }
  }

  /**
   * @param {number[]} sideSizes
   * @returns {Place[][]} Where each player of each side starts, facing the middle.
   */
  build(sideSizes) {
    const World = this.#server.overworld.constructor;
    const world = new World((x, z) => (x === CHUNK && z === CHUNK ? this.#ring : this.#void));
    Object.assign(world, { blockEntityData: {}, portals: [] });
    return sideSizes.map((size, side) =>
      Array.from({ length: size }, (_, seat) => {
        const turn = (side + (TEAM_SPREAD * seat) / size) / sideSizes.length;
        const [sin, cos] = [Math.sin(turn * 2 * Math.PI), Math.cos(turn * 2 * Math.PI)];
        const position = CENTRE.offset(SPAWN_RADIUS * sin, 0, -SPAWN_RADIUS * cos);
        return { world, position, yaw: turn * 360 };
      }),
    );
  }
}
