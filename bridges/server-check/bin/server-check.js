#!/usr/bin/env node
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const HELP = `Checks the plugin on a real server: server-check.js SERVER_JAR [OPTION...]

It starts that server in a temporary folder, on loopback and in offline mode, with the plugin as its
only one. Two Minecraft clients play every kit, the daemon is killed once, and so is the server.

  --plugin JAR       the plugin with its daemon (the one in dist/ for this machine)
  --accept-eula      agree to Minecraft's EULA, without which Paper and Spigot do not start
  --java PATH        the Java to run the server on (java)
  --version VERSION  its Minecraft version, such as 1.21.4 (asked of the server)
  --kit KIT          play only this kit; may be repeated
  --timeout SECONDS  the longest wait for any one thing, such as a fight's end (240)

Exits with 0 if every step passes, 1 if one does not, and 2 on a bad option. After a failure the
folder is kept, with all that the server printed in console.log.

Example: node bridges/server-check/bin/server-check.js ~/paper.jar --accept-eula`;

const OPTIONS = /** @type {const} */ ({
  help: { type: "boolean", short: "h" },
  plugin: { type: "string" },
  "accept-eula": { type: "boolean", default: false },
  java: { type: "string", default: "java" },
  version: { type: "string" },
  kit: { type: "string", multiple: true },
  timeout: { type: "string", default: "240" },
});

function builtPlugin() {
  const system = process.platform.replace("win32", "windows");
  const jar = `kitqueue-${system}-${process.arch.replace("x64", "amd64")}.jar`;
  return join(import.meta.dirname, "../../../dist", jar);
}

function readPlan() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) return null;
  if (positionals.length !== 1) throw new Error("Give the path of one server's jar.");
  const [serverJar, plugin] = [resolve(positionals[0]), resolve(values.plugin ?? builtPlugin())];
  if (!existsSync(serverJar)) throw new Error(`${serverJar} does not exist.`);
  if (!existsSync(plugin)) throw new Error(`${plugin} does not exist. \`make bundle\` builds it.`);
  const seconds = Number(values.timeout);
  if (!(seconds > 0 && seconds <= 3600)) throw new Error("timeout: give up to 3600 seconds");
  return {
    serverJar,
    plugin,
    java: /[\\/]/.test(values.java) ? resolve(values.java) : values.java,
    acceptsEula: values["accept-eula"],
    version: values.version,
    kits: values.kit,
    timeoutMs: seconds * 1000,
  };
}

async function main() {
  let plan;
  try {
    plan = readPlan();
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\nSee --help.`);
    return 2;
  }
  if (!plan) {
    console.log(HELP);
    return 0;
  }
  const { check } = await import("../src/check.js"); // slow to load, so not for --help
  return (await check(plan, console.log)) ? 0 : 1;
}

// This lets the "exit" listeners end the server.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
// mineflayer leaves timers running after a disconnection.
process.exit(await main());
