name: kitqueue
version: "${project.version}"
description: Connects this server to the kitqueue matchmaker.
main: kitqueue.paper.KitqueuePlugin
# The oldest that can be named. Servers before it ignore the key.
api-version: "1.13"
softdepend: [PlaceholderAPI, floodgate, Vault, ViaVersion, Duels, Neptune, ZonePracticePro]

# The players' commands and permissions come from the daemon.
commands:
  kqsetup:
    description: Sets the lobby spawn, arenas and kit inventories.
    permission: kitqueue.setup

permissions:
  kitqueue.setup:
    description: Use /kqsetup, and any command during a match.
    default: op
