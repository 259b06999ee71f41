import assert from "node:assert/strict";
import { test } from "node:test";
import { useNetwork } from "./support/network.js";
import { answer, queue, roundBegins } from "./support/play.js";
import { ProxiedPlayer } from "./support/proxy.js";

const network = useNetwork({
  servers: { lobby: ["--bungeecord", "--arenas", "0"], arena: ["--bungeecord"] },
});

test("players are sent to the arena's server, awaited there, and sent back", async () => {
  const [ida, jon] = ["Ida", "Jon"].map((name) => new ProxiedPlayer(network, name));
  const jonsTransfer = jon.holdNextTransfer();
  for (const player of [ida, jon]) {
    await player.connect("lobby");
    await queue(player.client, "sumo");
  }

  const winner = await ida.stop(2);
  await winner.ask("/queue why", /Your match has been found/);
  assert.ok(!winner.screen.titles.includes("Fight!"));
  (await jonsTransfer)();
  const loser = await jon.stop(2);
  await roundBegins(winner, loser);
  await winner.attack(loser, "victory", () => winner.screen.titles.includes("Victory"));

  const home = await ida.stop(3);
  await jon.stop(3);
  for (const { route } of [ida, jon]) assert.deepEqual(route, ["lobby", "arena", "lobby"]);
  await home.inLobby();
  assert.match(await answer(home, "/stats", /Ida, season 1/), /Sumo: .* 1016/);
  home.say("/rq");
  await home.seesActionBar(/^In queue - Sumo/);
});

test("a login that did not come through the proxy is refused", async () => {
  await assert.rejects(network.arena.join("Direct"), /through the proxy/);
});

test("a duel is accepted across two servers, and moves no rating", async () => {
  const [kim, lou] = ["Kim", "Lou"].map((name) => new ProxiedPlayer(network, name));
  await kim.connect("lobby");
  await lou.connect("arena");
  await Promise.all([kim.client.inLobby(), lou.client.inLobby()]);
  while (/loading/.test(await kim.client.ask("/duel Lou sumo", /You challenged|still loading/)));
  lou.client.say((await lou.client.hears(/Kim challenges you to Sumo/)).click.value);

  const guest = await kim.stop(2);
  await roundBegins(guest, lou.client);
  await lou.client.defeat([guest]);
  await lou.client.hears(/You won Sumo against Kim/);
  await kim.stop(3);
  assert.deepEqual((await network.daemon.admin("stats", "Lou")).standings, []);
});

test("a fight on another server outlives the daemon: both hear who won, and go home", async () => {
  const [max, ned] = ["Max", "Ned"].map((name) => new ProxiedPlayer(network, name));
  for (const player of [max, ned]) {
    await player.connect("lobby");
    await queue(player.client, "sumo");
  }
  const [winner, loser] = await Promise.all([max.stop(2), ned.stop(2)]);
  await roundBegins(winner, loser);

  await network.daemon.stop("SIGKILL");
  const goingHome = [max, ned].map((player) => player.holdNextTransfer());
  const heard = () => winner.screen.chat.some(({ text }) => text.startsWith("Max won."));
  await winner.attack(loser, "word of who won", heard);
  await loser.hears(/^Max won\./);
  await Promise.all(goingHome);
  // The proxy has ignored the first request. Until the next, nobody can be hurt.
  const askedAgain = [max, ned].map((player) => player.holdNextTransfer());
  await winner.attack(loser, "three swings", (swings) => swings >= 3);
  assert.equal(loser.health, 20);
  for (const carryOut of await Promise.all(askedAgain)) await carryOut();
  for (const { route } of [max, ned]) assert.deepEqual(route, ["lobby", "arena", "lobby"]);

  await network.daemon.start();
  // If the arena reconnects before the lobby, the result reaches him as a kept message.
  await max.client.hears(/Your Sumo rating(: 1016| changed by \+16)/);
  const { standings } = await network.daemon.admin("stats", "Max");
  const sumo = standings.find(({ kit }) => kit === "sumo");
  assert.deepEqual([sumo.rating, sumo.wins], [1016, 1]);
});
