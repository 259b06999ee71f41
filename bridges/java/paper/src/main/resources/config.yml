# Restart the server after an edit. Paths are relative to this file.
# The queues, ratings and seasons are set in the daemon's own file, daemon/config.yml.

# This server's name at the proxy. No two servers may share one. Empty: paper- and its port.
server-name: ""

# Where this server stands, such as eu, on a network whose servers are far apart. Empty: no region.
region: ""

# Empty: this server runs the daemon that the jar carries. To use one that runs elsewhere, list it
# and its standbys, each as host:port or tls://host:port. For example: ["127.0.0.1:7477"]
daemons: []

# For a daemon that runs elsewhere, a copy of its data/bridge.secret. While this file exists, the
# server starts no daemon of its own, and an empty list above means 127.0.0.1:7477.
secret-file: bridge.secret

# A PEM certificate to trust for tls://. Empty: the authorities that Java trusts.
tls-certificate: ""

# Matches at once. 0 makes this server a pure lobby.
max-matches: 50

# How long a match in the built-in arenas may last, for each round that is needed to win it.
# Then the side with more rounds wins, and equal sides draw.
time-limit-minutes: 15

# Once /kqsetup lobby has set a spawn: whether players log in there and take no damage or hunger in
# its world, whose blocks only creative mode can change.
manage-lobby: true

# What fighters may type besides kitqueue's own commands. Others could carry a kit's items out.
commands-in-match: [msg, tell, w, r]

# Whether this server's console may run the commands among a season's rewards. Each runs on one
# server, so switch it off on those that lack the plugins for them.
run-rewards: true

# Whether /coins deposit and /coins withdraw trade Vault's money for coins, one for one. Coins are
# the same on every server, so switch it off where money is not.
use-vault: true

practice:
  # Whether Duels, Neptune or ZonePractice Pro, if installed, runs the fights. Either way,
  # nobody who is busy in a known practice plugin is matched.
  enabled: true
  # Kits that have another name there, such as ["nodebuff = Pot PvP"]. Case and spaces never matter.
  kits: []
  # Its versions to use although kitqueue has not been checked with them, such as ["2.6"].
  try-versions: []

messages:
  unreachable: "&cMatchmaking is unreachable right now. Please try again shortly."
  won: "&e{winner} won. The result will count when matchmaking is back."
  drawn: "&eIt is a draw. The result will count when matchmaking is back."
  command-in-match: "&cYou cannot use that during a match."
  nothing-to-forfeit: "&cYou are not in a match."
  last-minute: "&eOne minute left."
  hit-count: "&7Hits: &a{landed} &7- &c{taken} &7(first to {limit})"
  pearl-cooldown: "&cYou can throw another pearl in {seconds} s."
  time-up: "&eTime is up."
