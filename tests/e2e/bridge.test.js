// The bridge's side of the protocol: a real server and real clients, and a scripted daemon.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { ScriptedDaemon, SECRET } from "../../bridges/flying-squid/test/scripted-daemon.js";
import { GameServer } from "./support/game-server.js";

const ITEM = { slot: 4, icon: "compass", name: "§aPlay" };
let folder, daemon, server;
let matches = 0;

before(async () => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "kitqueue-"));
  fs.writeFileSync(path.join(folder, "secret"), `${SECRET}\r\n`);
  daemon = await ScriptedDaemon.start();
  const flags = ["--daemon", daemon.address, "--secret-file", "secret", "--damage", "10"];
  flags.push("--region", "eu");
  server = await new GameServer(folder, flags).start();
  await server.connected();
});

afterEach(() => server.dismissPlayers());

after(async () => {
  await server.stop();
  daemon.close();
  fs.rmSync(folder, { recursive: true });
});

async function join(name) {
  const client = await server.join(name);
  const { player } = await daemon.next("player_join", (message) => message.name === name);
  daemon.send({ type: "hotbar", player, item: ITEM, command: "/queue" });
  await client.inLobby();
  return Object.assign(client, { id: player });
}

async function order(sides, fields = {}) {
  const attempt = { match: `match-${++matches}`, attempt: 1 };
  daemon.send({
    type: "arena_order",
    ...attempt,
    kit: "sumo",
    sides: sides.map((side) => side.map(({ id, name }) => ({ player: id, name }))),
    ...{ rounds_to_win: 1, score: sides.map(() => 0), on_quit: "forfeit", lease_seconds: 60 },
    ...fields,
  });
  await daemon.next("arena_ready", about(attempt));
  return attempt;
}

async function start(sides, fields) {
  const attempt = await order(sides, fields);
  const countdown = Object.fromEntries(sides.flat().map(({ id }) => [id, ["1", "Fight"]]));
  daemon.send({ type: "match_start", ...attempt, countdown });
  await Promise.all(
    sides.flat().map((each) => each.until("Fight", () => each.screen.titles.includes("Fight"))),
  );
  return attempt;
}

function about({ match }) {
  return (message) => message.match === match;
}

async function ending(type, attempt) {
  const message = await daemon.next(type, about(attempt));
  daemon.send({ type: "ack", id: message.id });
  return message;
}

test("the server names its region", async () => {
  assert.equal((await daemon.next("server_status")).region, "eu");
});

test("the console uses the daemon's commands, and reads the answers", async () => {
  server.program.type("lock sumo");
  const { player, line } = await daemon.next("command");
  assert.deepEqual([player, line], ["00000000-0000-0000-0000-000000000000", "/lock sumo"]);
  daemon.send({ type: "chat", player, text: "§aSumo is §llocked." });
  await server.program.prints(/Sumo is locked\./);
  server.program.type("ping");
  await server.program.prints(/pong!/);
});

test("an extra lobby item runs its own command, until the next hotbar replaces it", async () => {
  const eve = await join("Extra");
  const hotbar = { type: "hotbar", player: eve.id, item: ITEM, command: "/queue" };
  const item = { slot: 8, icon: "red_dye", name: "Leave" };
  daemon.send({ ...hotbar, extras: [{ item, command: "/leavequeue" }] });
  eve.use(await eve.until("the extra", () => eve.screen.hotbar[1]));
  assert.equal((await daemon.next("command")).line, "/leavequeue");
  daemon.send(hotbar);
  await eve.until("the extra to go", () => eve.screen.hotbar.length === 1 && eve.lobbyItem);
});

test("chat is clickable, and an item that the game lacks is drawn as paper", async () => {
  const ann = await join("Ann");
  daemon.send({ type: "chat", player: ann.id, text: "§6Rules", link: "https://example.com/" });
  daemon.send({ type: "chat", player: ann.id, text: "Accept", command: "/party accept Bo" });
  assert.deepEqual((await ann.hears(/Rules/)).click, {
    action: "open_url",
    value: "https://example.com/",
  });
  assert.deepEqual((await ann.hears(/Accept/)).click, {
    action: "run_command",
    value: "/party accept Bo",
  });

  const items = [{ slot: 3, icon: "constructor", name: "Odd", lore: ["§7One", ""], glow: true }];
  daemon.send({ type: "menu", player: ann.id, menu: 7, title: "Kits", rows: 1, items });
  assert.deepEqual(await ann.menuItem(/Odd/), { slot: 3, icon: "paper", name: "Odd" });
  ann.closeMenu();
  assert.equal((await daemon.next("menu_closed")).menu, 7);
});

test("the lobby item cannot be dropped", async () => {
  const bo = await join("Bo");
  await bo.bot.clickWindow(36 + ITEM.slot, 0, 4);
  bo.use(await bo.inLobby());
  assert.equal((await daemon.next("command", ({ player }) => player === bo.id)).line, "/queue");
});

test("a packet that flying-squid trips over does not stop the server", async () => {
  const al = await join("Al");
  await al.bot.clickWindow(10, 0, 4); // Q over an empty slot
  await server.program.prints(/window_click from Al/);
  assert.deepEqual(await al.complete("/que"), ["queue"]);
});

test("becoming an operator is reported before the command that needs it", async () => {
  const cy = await join("Cy");
  assert.deepEqual(await cy.complete("/lo"), []);
  server.program.type("op Cy");
  await cy.hears(/Opped/);
  cy.say("/LOCK");
  await daemon.next("command", ({ line }) => line === "/LOCK");
  const update = daemon.received.find(
    ({ type, permissions }) => type === "player_update" && permissions?.length === 2,
  );
  assert.equal(update.player, cy.id);
  assert.deepEqual(await cy.complete("/lo"), ["lock"]);
});

test("a change of language is reported", async () => {
  const eva = await join("Eva");
  eva.bot.setSettings({ locale: "pt_BR" });
  const update = await daemon.next("player_update", ({ locale }) => locale === "pt_br");
  assert.equal(update.player, eva.id);
});

test("a second login under one name is refused, and the first plays on", async () => {
  const di = await join("Di");
  await assert.rejects(server.join("Di"), /already connected/);
  di.say("/q");
  await daemon.next("command", ({ player }) => player === di.id);
});

test("a match goes on from its score, round by round", async () => {
  const [ed, flo] = [await join("Ed"), await join("Flo")];
  const attempt = await start([[ed], [flo]], { rounds_to_win: 3, score: [1, 2] });
  await ed.defeat([flo]);
  const { score, placings, kills, deaths } = await ending("match_result", attempt);
  assert.deepEqual({ score, placings }, { score: [3, 2], placings: [1, 2] });
  assert.deepEqual([kills[ed.id], deaths[flo.id], kills[flo.id]], [2, 2, 0]);
  await daemon.next("match_progress", (each) => about(attempt)(each) && each.score[0] === 2);
});

test("a quit suspends the match at its position, if the order says so", async () => {
  const [gus, hal] = [await join("Gus"), await join("Hal")];
  const attempt = await start([[gus], [hal]], { on_quit: "suspend" });
  await gus.attack(hal, "a hit", () => hal.bot.health < 20);
  await hal.leave();
  assert.deepEqual((await ending("match_interrupted", attempt)).health, {
    [gus.id]: 1,
    [hal.id]: 0.5,
  });
  await gus.inLobby();
});

test("a player who is gone at the start forfeits", async () => {
  const [ida, jo] = [await join("Ida"), await join("Jo")];
  const attempt = await order([[ida], [jo]]);
  await ida.leave();
  await daemon.next("player_quit", ({ player }) => player === ida.id);
  daemon.send({ type: "match_start", ...attempt, countdown: {} });
  assert.deepEqual((await ending("match_result", attempt)).placings, [2, 1]);
});

test("an arena whose lease has run out is not started", async () => {
  const [rae, sid] = [await join("Rae"), await join("Sid")];
  // The lease outlasts one report of the server's load, so a later report shows that it has ended.
  const attempt = await order([[rae], [sid]], { lease_seconds: 2 });
  daemon.received.length = 0;
  await daemon.next("server_status", ({ load }) => load === 0);
  daemon.send({ type: "match_start", ...attempt, countdown: {} });
  await ending("match_interrupted", attempt);
  assert.ok(rae.lobbyItem);
});

test("a cancelled match returns its players to where they were", async () => {
  const [kim, lee] = [await join("Kim"), await join("Lee")];
  const spawn = kim.bot.entity.position.clone();
  const attempt = await start([[kim], [lee]]);
  assert.ok(kim.bot.entity.position.distanceTo(spawn) > 100);
  daemon.send({ type: "match_cancel", ...attempt });
  await kim.inLobby();
  await kim.until(
    "the spawn",
    () => kim.bot.entity.position.distanceTo(spawn) < 2 && kim.entityOf(lee),
  );
  assert.ok(!daemon.received.some((each) => each.type === "match_result" && about(attempt)(each)));
});

test("a resync gives status, matches, players with their memos, then results", async () => {
  const [max, ned] = [await join("Max"), await join("Ned")];
  daemon.send({ type: "remember", player: max.id, memo: Buffer.from("sumo") });
  const attempt = await start([[max], [ned]]);
  await ned.leave();
  const { id } = await daemon.next("match_result", about(attempt));
  await daemon.next("player_quit", ({ player }) => player === ned.id);

  daemon.hangUp();
  daemon.received.length = 0;
  await max.hears(/unavailable/);
  await server.connected(2);
  const [status, sync, player, result] = await daemon.first(4);
  assert.deepEqual([status.type, sync.matches, sync.first], ["server_status", [attempt], false]);
  assert.deepEqual([player.name, Buffer.from(player.memo).toString()], ["Max", "sumo"]);
  assert.equal(result.id, id);
  daemon.send({ type: "ack", id });
});

test("stopping the server interrupts a match, and the next start says so again", async () => {
  const [oz, pat] = [await join("Oz"), await join("Pat")];
  const attempt = await start([[oz], [pat]], { rounds_to_win: 3, score: [2, 0] });
  await server.stop("SIGTERM");
  daemon.received.length = 0;
  await server.start();
  const sync = await daemon.next("sync");
  assert.deepEqual([sync.matches, sync.first], [[attempt], true]);
  assert.deepEqual((await ending("match_interrupted", attempt)).score, [2, 0]);
});

test("after a restart, the daemon hears again which rewards have run", async () => {
  daemon.send({ type: "run_command", key: "prize-1", line: "say well done" });
  await daemon.next("command_done");
  await server.stop();
  await (await server.start()).connected();
  assert.equal((await daemon.next("command_done")).key, "prize-1");
});
