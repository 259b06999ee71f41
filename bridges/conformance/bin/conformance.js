#!/usr/bin/env node
import { parseArgs } from "node:util";

const HELP = `Checks a kitqueue bridge with three Minecraft clients. Point it at your own test server,
in offline mode, on which nobody else is queueing. It plays two real matches.

  --host HOST        the server (127.0.0.1)
  --port PORT        its port (25565)
  --version VERSION  its Minecraft version, such as 1.21.4 (asked of the server)
  --kit KIT          a kit for one against one (sumo)
  --kit-name TEXT    that kit's name in the menu, if it does not contain the kit's key
  --one-address      connect all three from one address, not from 127.0.0.2 to 127.0.0.4
  --no-boss-bar      leave that step out, for a server that cannot draw one
  --no-leave-item    leave that step out, for a bridge that draws only the main lobby item
  --timeout SECONDS  the longest wait for any one thing (60)

Exits with 0 if every feature works, 1 if one does not, and 2 on a bad option.

Example: node bridges/conformance/bin/conformance.js --port 25566 --kit boxing`;

const OPTIONS = /** @type {const} */ ({
  help: { type: "boolean", short: "h" },
  host: { type: "string", default: "127.0.0.1" },
  port: { type: "string", default: "25565" },
  version: { type: "string" },
  kit: { type: "string", default: "sumo" },
  "kit-name": { type: "string" },
  "one-address": { type: "boolean" },
  "no-boss-bar": { type: "boolean" },
  "no-leave-item": { type: "boolean" },
  timeout: { type: "string", default: "60" },
});

function readTarget() {
  const { values } = parseArgs({ options: OPTIONS });
  if (values.help) return null;
  const [port, seconds] = [Number(values.port), Number(values.timeout)];
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw new Error("port: give 1 to 65535");
  if (!(seconds > 0 && seconds <= 3600)) throw new Error("timeout: give up to 3600 seconds");
  const host = values.host === "localhost" ? "127.0.0.1" : values.host;
  return {
    host,
    port,
    version: values.version,
    kit: values.kit.toLowerCase(),
    kitName: values["kit-name"] ?? values.kit,
    ownAddresses: host.startsWith("127.") && !values["one-address"],
    lacks: [values["no-boss-bar"] && "boss-bar", values["no-leave-item"] && "leave-item"].filter(
      (feature) => typeof feature === "string",
    ),
    timeoutMs: seconds * 1000,
  };
}

async function main() {
  let target;
  try {
    target = readTarget();
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\nSee --help.`);
    return 2;
  }
  if (!target) {
    console.log(HELP);
    return 0;
  }
  const { run } = await import("../src/run.js"); // slow to load, so not for --help
  return (await run(target, console.log)) ? 0 : 1;
}

// mineflayer leaves timers running after a disconnection.
process.exit(await main());
