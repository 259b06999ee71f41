// The scenario. It knows none of the daemon's texts, so an owner's own wording passes too.

/** @import { Client } from "./client.js" */
import { FULL_HEALTH } from "./client.js";

const LOBBY_SWINGS = 3;
const STATS_TRIES = 5;

/**
 * @typedef {object} Stage
 * @property {Client} winner
 * @property {Client} loser
 * @property {Client} onlooker
 * @property {string} kit
 * @property {RegExp} kitName
 * @property {string} statsBefore
 */

/**
 * In order: each starts where the one before left off. A third entry names what the server must
 * have for it, and no later one builds on such a step.
 * @type {[string, (stage: Stage) => Promise<unknown>, string?][]}
 */
export const FEATURES = [
  ["the lobby item is in the hotbar", lobbyItem],
  ["Tab completes a kit's name", completion],
  ["lobby players cannot hurt each other", safeLobby],
  ["the lobby item opens the menu", openMenu],
  ["a click joins a queue, and takes no item", joinByClick],
  ["the action bar shows the queue", ({ winner, kitName }) => winner.seesActionBar(kitName)],
  ["a full boss bar shows others who is waiting", teaser, "boss-bar"],
  ["/leavequeue takes both bars down", leaveQueue],
  ["a second lobby item leaves the queue", leaveByItem, "leave-item"],
  ["/queue pairs two players, with a title", pair],
  ["both are taken to an arena", ({ winner, loser }) => inArena(winner, loser)],
  ["a hit hurts", firstBlood],
  ["the fight ends, and both return to the lobby", fightToTheEnd],
  ["the result shows in /stats", statsChange],
  ["/rq joins the same queue again", requeue],
  ["a player who quits frees their opponent", quitMidFight],
];

/** @param {Stage} stage */
async function lobbyItem({ winner, loser, onlooker }) {
  await Promise.all([winner, loser, onlooker].map((each) => each.inLobby()));
}

/** @param {Stage} stage */
async function completion({ winner, kit }) {
  const options = await winner.complete(`/queue ${kit.slice(0, -1)}`);
  check(options.includes(kit), `${kit} is not among [${options}]; is --kit right?`);
}

/** @param {Stage} stage */
async function safeLobby({ winner, loser, kit }) {
  await winner.attack(loser, `a chance to hit ${loser.name}`, (swings) => swings >= LOBBY_SWINGS);
  for (const client of [winner, loser]) await client.complete(`/queue ${kit}`); // a round trip
  check(loser.health === FULL_HEALTH, `${loser.name} is down to ${loser.health} health`);
}

/** @param {Stage} stage */
async function openMenu({ winner }) {
  winner.use(await winner.inLobby());
  await winner.menuItem(/./);
}

/** @param {Stage} stage */
async function joinByClick(stage) {
  const { winner, kitName } = stage;
  const item = await findKit(stage);
  const carried = () =>
    winner.bot.inventory.items().filter(({ name }) => name === item.icon).length;
  const before = carried();
  await winner.click(item);
  await winner.seesActionBar(kitName);
  await winner.until("the clicked item to be put back", () =>
    winner.screen.menu.some(({ slot }) => slot === item.slot),
  );
  winner.closeMenu();
  check(carried() === before, "the clicked item is in the inventory");
}

/**
 * Looks through the open menu's categories.
 * @param {Stage} stage
 */
async function findKit({ winner, kitName }) {
  const categories = winner.screen.menu;
  const shownKit = () => winner.screen.menu.find(({ name }) => kitName.test(name));
  const isNew = (/** @type {{ name: string }} */ item) =>
    categories.every(({ name }) => name !== item.name);
  for (const category of categories) {
    if (shownKit()) break;
    if (winner.screen.menu.some(isNew)) {
      winner.closeMenu();
      winner.say("/queue");
      await winner.menuItem(/./);
    }
    await winner.click(category);
    await winner.until(`the kits of ${category.name}`, () => winner.screen.menu.some(isNew));
  }
  const item = shownKit();
  check(item, `no menu item is named like ${kitName}; is --kit-name right?`);
  return item;
}

/** @param {Stage} stage */
async function teaser({ winner, onlooker }) {
  const bar = await onlooker.until(`a boss bar with ${winner.name}`, () =>
    teaserOf(winner, onlooker),
  );
  check(bar.fill === 1, `the bar is ${bar.fill} full`);
  check(!teaserOf(winner, winner), "the featured player sees their own bar");
}

/** @param {Stage} stage */
async function leaveQueue({ winner, onlooker, kitName }) {
  winner.say("/leavequeue");
  await onlooker.until("the boss bar to go", () => !teaserOf(winner, onlooker));
  await winner.until("the action bar to go", () => !kitName.test(winner.screen.actionBar));
}

/** @param {Stage} stage */
async function leaveByItem({ winner, kit, kitName }) {
  await winner.complete(`/queue ${kit}`); // a round trip, so that the hotbar is up to date
  const before = winner.screen.hotbar.map(({ name }) => name);
  const newItem = () => winner.screen.hotbar.find(({ name }) => !before.includes(name));
  winner.say(`/queue ${kit}`);
  await winner.seesActionBar(kitName);
  winner.use(await winner.until("a second lobby item (is queue.leave-item set?)", newItem));
  await winner.until("that item to go", () => !newItem());
  await winner.until("the action bar to go", () => !kitName.test(winner.screen.actionBar));
  winner.bot.setQuickBarSlot(0);
}

/** @param {Stage} stage */
async function pair(stage) {
  const { winner, loser, kit } = stage;
  stage.statsBefore = await stats(stage);
  for (const client of [winner, loser]) {
    client.screen.titles.length = 0;
    client.say(`/queue ${kit}`);
  }
  const what = "a title (are the players' addresses alike, and not in elo.anti-boost.exempt-ips?)";
  await Promise.all(
    [winner, loser].map((each) => each.until(what, () => each.screen.titles.length)),
  );
}

/**
 * @param {Client} one
 * @param {Client} other
 */
async function inArena(one, other) {
  await Promise.all([one.inArenaWith(other), other.inArenaWith(one)]);
}

/** @param {Stage} stage */
async function firstBlood({ winner, loser }) {
  await winner.attack(loser, `${loser.name} to be hurt`, () => loser.health < FULL_HEALTH);
}

/** @param {Stage} stage */
async function fightToTheEnd({ winner, loser }) {
  const heard = winner.screen.chat.at(-1);
  await winner.defeat([loser]);
  await Promise.all([winner, loser].map((each) => each.inLobby()));
  await winner.until("the result in chat", () => winner.screen.chat.at(-1) !== heard);
  await loser.until("full health", () => loser.health === FULL_HEALTH);
}

/** @param {Stage} stage */
async function statsChange(stage) {
  // The players may be back in the lobby before the daemon has stored the result.
  for (let tries = 1; (await stats(stage)) === stage.statsBefore; tries++) {
    check(tries < STATS_TRIES, `it still says: ${stage.statsBefore}`);
  }
}

/** @param {Stage} stage */
async function requeue({ winner, kitName }) {
  await winner.until("the action bar to go", () => !kitName.test(winner.screen.actionBar));
  winner.say("/rq");
  await winner.seesActionBar(kitName);
}

/** @param {Stage} stage */
async function quitMidFight({ winner, onlooker, kit }) {
  onlooker.say(`/queue ${kit}`);
  await inArena(winner, onlooker);
  await onlooker.leave();
  await winner.inLobby();
}

/**
 * The whole answer to /stats.
 * @param {Stage} stage
 */
async function stats({ winner, kit }) {
  await winner.complete(`/queue ${kit}`); // a round trip, so that earlier chat has arrived
  winner.screen.chat.length = 0;
  await winner.ask("/stats", /./);
  await winner.complete(`/queue ${kit}`);
  return winner.screen.chat.map(({ text }) => text).join(" / ");
}

/**
 * @param {Client} featured
 * @param {Client} viewer
 */
function teaserOf(featured, viewer) {
  return viewer.screen.bossBars.find(({ text }) => text.includes(featured.name));
}

/**
 * @param {unknown} holds
 * @param {string} problem
 * @returns {asserts holds}
 */
function check(holds, problem) {
  if (!holds) throw new Error(problem);
}
