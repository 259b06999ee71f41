// What flying-squid 1.12.0 gets wrong on Minecraft 1.21.4.

/** @import { Player, Server } from "./server.js" */
import { repairMovement } from "./teleport.js";

/** @param {Server} server */
export function repair(server) {
  // flying-squid's own messages, such as "joined the game", would show their & codes.
  for (const [name, code] of Object.entries(server.color))
    server.color[name] = code.replace("&", "§");
  const online = new Set();
  server.on("newPlayer", (/** @type {Player} */ player) => {
    repairPlayerList(server); // flying-squid puts its own back at every login
    // Until a player has a name and a place, they must not be shown to others, nor others to them.
    delete server.entities[player.id];
    const { uuid } = player._client;
    if (online.has(uuid)) return refuse(player, "You are already connected.");
    online.add(uuid);
    player._client.once("end", () => online.delete(uuid));
    player.entityType = server.registry.entitiesByName.player.id;
    // flying-squid awaits a packet that may first come mid-fight, then pulls the player to spawn.
    player.waitPlayerLogin = async () => {};
    player.view = Infinity;
    player.once("spawned", () => {
      player._client.write("game_state_change", { reason: "level_chunks_load_start", gameMode: 0 });
    });
    repairMovement(player);
    containErrors(server, player);
  });
}

/**
 * Some ordinary packets, such as a drop from an empty slot, throw and would end every match.
 * @param {Server} server
 * @param {Player} player
 */
function containErrors(server, { _client: client }) {
  const emit = client.emit.bind(client);
  client.emit = (event, ...args) => {
    try {
      return emit(event, ...args);
    } catch (error) {
      server.err(`${String(event)} from ${client.username}: ${/** @type {Error} */ (error).stack}`);
      return true;
    }
  };
}

/** @param {Server} server */
function repairPlayerList(server) {
  server._sendPlayerList = (newcomer) => {
    if (newcomer.disconnected) return;
    newcomer._client.write("player_info", listing(server.players));
    newcomer._writeOthers("player_info", listing([newcomer]));
    server.entities[newcomer.id] = newcomer;
  };
  server._sendPlayerEventLeave = (player) => {
    player._writeOthers("player_remove", { players: [player._client.uuid] });
  };
}

/**
 * @param {Player} player
 * @param {string} reason
 */
function refuse(player, reason) {
  player.disconnected = true;
  player.save = async () => {};
  player.login = async () => player._client.end(reason);
}

/** @param {Player[]} players */
function listing(players) {
  return {
    action: { add_player: true, update_game_mode: true, update_listed: true },
    data: players.map((player) => ({
      uuid: player.uuid,
      player: { name: player.username, properties: player.profileProperties },
      gamemode: player.gameMode,
      listed: 1,
    })),
  };
}
