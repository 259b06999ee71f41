/** @import { Stage } from "./features.js" */
import { randomBytes } from "node:crypto";
import { Client } from "./client.js";
import { FEATURES } from "./features.js";

const ROLES = ["Winner", "Loser", "Onlooker"];

/**
 * @typedef {object} Target
 * @property {string} host
 * @property {number} port
 * @property {string | undefined} version
 * @property {string} kit
 * @property {string} kitName
 * @property {boolean} ownAddresses Whether each player connects from its own loopback address.
 * @property {number} timeoutMs
 * @property {string[]} lacks What the server cannot do at all.
 */

/**
 * Plays the scenario, with a line for each feature. Those after a failure cannot be tried.
 * @param {Target} target
 * @param {(line: string) => void} print
 * @returns {Promise<boolean>} Whether all that were tried passed.
 */
export async function run(target, print) {
  /** @type {Client[]} */
  const clients = [];
  const stage = /** @type {Stage} */ ({ kit: target.kit, kitName: literally(target.kitName) });
  const logIn = async () => {
    // New names have no rating, cooldown or recent opponent from an earlier run.
    const suffix = randomBytes(3).toString("hex");
    for (const [index, role] of ROLES.entries()) {
      const from = target.ownAddresses ? `127.0.0.${index + 2}` : undefined;
      clients.push(await Client.join({ ...target, name: `${role}_${suffix}`, from }));
    }
    [stage.winner, stage.loser, stage.onlooker] = clients;
  };
  /** @type {typeof FEATURES} */
  const features = [["three players log in", logIn], ...FEATURES];
  let [passed, failed] = [0, false];
  for (const [name, check, needs] of features) {
    if (failed) print(`skip  ${name}`);
    else if (needs && target.lacks.includes(needs)) print(`lacks ${name}`);
    else if (await attempt(name, () => check(stage), print)) passed += 1;
    else failed = true;
  }
  await Promise.all(clients.map((client) => client.leave()));
  print(`${passed} of ${features.length} features work.`);
  return !failed;
}

/**
 * @param {string} name
 * @param {() => Promise<unknown>} check
 * @param {(line: string) => void} print
 */
async function attempt(name, check, print) {
  try {
    await check();
    print(`ok    ${name}`);
    return true;
  } catch (error) {
    // The message quotes a server, which must not get to steer the terminal.
    const message = /** @type {Error} */ (error).message.replace(/[^\P{Cc}\n]/gu, " ");
    print(`FAIL  ${name}\n      ${message}`);
    return false;
  }
}

/** @param {string} text */
function literally(text) {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
}
