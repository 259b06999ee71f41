name: kitqueue
version: "${project.version}"
description: Queues, duels, ratings and seasons for PvP servers.
main: kitqueue.paper.KitqueuePlugin
# The oldest that can be named. Servers before it ignore the key.
api-version: "1.13"
softdepend: [PlaceholderAPI, floodgate, Vault, ViaVersion, Duels, Neptune, ZonePracticePro, Eden, StrikePractice]

# The players' commands and permissions come from the daemon.
commands:
  kqsetup:
    description: Sets the lobby spawn, arenas and kit inventories.
    permission: kitqueue.setup
  kqdaemon:
    description: In the console, runs the kitqueue command line on this server's own daemon.
    permission: kitqueue.setup

permissions:
  kitqueue.setup:
    description: Use /kqsetup, and any command during a match.
    default: op
