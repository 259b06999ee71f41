import assert from "node:assert/strict";
import { test } from "node:test";
import { useNetwork } from "./support/network.js";
import { answer, meet, players } from "./support/play.js";

const network = useNetwork({
  config: {
    "queue-types": { unranked: { name: "Unranked", rated: false }, ranked: { name: "Ranked" } },
    kits: { sumo: { name: "Sumo", types: ["unranked", "ranked"] } },
    season: { rewards: [{ places: 1, coins: 50, commands: ["say {player} won season {season}"] }] },
  },
  servers: { lobby: [] },
});

test("one kit is played unranked, then ranked, and only that moves a rating", async () => {
  const [ann, bob] = await players(network.lobby, "Ann", "Bob");
  await meet("sumo", bob, ann);
  await bob.defeat([ann]);
  await bob.hears(/You won Sumo \(Unranked\)/);
  await Promise.all([ann.inLobby(), bob.inLobby()]);
  const [cat] = await players(network.lobby, "Cat");
  await meet("sumo ranked", ann, cat);
  await ann.defeat([cat]);
  await ann.hears(/Your Sumo \(Ranked\) rating: 1016/);
  assert.doesNotMatch(await answer(ann, "/lb sumo", /season 1/), /Bob/);
});

test("a season's reward command runs once, though the daemon is killed before it hears so", async () => {
  const { daemon, lobby } = network;
  await daemon.admin("set-rating", "Ann", "sumo", "1500");
  // Frozen, the server holds the command unread until the daemon is dead.
  lobby.program.signal("SIGSTOP");
  await daemon.admin("season", "rotate", "--season", "1");
  await daemon.program.prints(/Season 2 has begun/);
  await daemon.stop("SIGKILL");
  lobby.program.signal("SIGCONT");
  await daemon.start();
  await lobby.connected(2);
  await lobby.program.prints(/Running a reward: say Ann won season 1/);

  const [ann] = await players(lobby, "Ann");
  await ann.hears(/You get 50 coins/);
  assert.equal(lobby.program.output.match(/Running a reward/g).length, 1);
  assert.equal((await daemon.admin("coins", "balance", "Ann")).coins, 50);
});
