// The parts of flying-squid that this bridge touches. It ships no types of its own.

import type { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import type { Vec3 } from "vec3";

export type Packet = Record<string, any>;

export interface Client extends EventEmitter {
  username: string;
  uuid: string;
  serverHost: string;
  protocolVersion: number;
  latency: number;
  socket: Socket;
  write(name: string, packet: Packet): void;
  end(reason: string): void;
}

export interface World {
  constructor: new (generate: (chunkX: number, chunkZ: number) => unknown) => World;
  blockEntityData: object;
  portals: unknown[];
}

export interface Player extends EventEmitter {
  _client: Client;
  id: number;
  uuid: string;
  username: string;
  entityType: number;
  profileProperties: unknown[];
  op: boolean;
  level: number;
  gameMode: number;
  disconnected?: boolean;
  world: World;
  position: Vec3;
  knownPosition: Vec3;
  spawnPoint: Vec3;
  yaw: number;
  pitch: number;
  view: number;
  heldItemSlot: number;
  inventory: { slots: (object | null)[] };
  nearbyEntities: unknown[];
  login(): Promise<void>;
  waitPlayerLogin(): Promise<void>;
  save(): Promise<void>;
  setGameMode(mode: number): void;
  updateHealth(health: number): void;
  takeDamage(blow: { damage?: number }): void;
  sendVelocity(velocity: Vec3): void;
  sendSelfPosition(position?: Vec3): void;
  updateAndSpawn(): void;
  worldSendInitialChunks(): Promise<void>;
  worldSendRestOfChunks(): Promise<void>;
  _unloadAllChunks(): void;
  _writeNearby(name: string, packet: Packet): void;
  _writeOthers(name: string, packet: Packet): void;
  _writeOthersNearby(name: string, packet: Packet): void;
}

export interface Server extends EventEmitter {
  _server: EventEmitter & { options: { beforeLogin?: (client: Client) => void } };
  registry: any;
  players: Player[];
  entities: Record<number, Player>;
  overworld: World;
  color: Record<string, string>;
  commands: { hash: Record<string, { params: { op?: boolean } }> };
  handleCommand(line: string): Promise<void>;
  info(text: string): void;
  warn(text: string): void;
  err(text: string): void;
  quit(reason?: string): Promise<void>;
  _sendPlayerList(newcomer: Player): void;
  _sendPlayerEventLeave(player: Player): void;
}
