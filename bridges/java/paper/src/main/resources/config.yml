# Restart the server after an edit. Paths are relative to this file.
# The lobby spawn, arenas and kit inventories are set in the game, with /kqsetup.

# This server's name at the proxy. No two servers may share one. Empty: paper- and its port.
server-name: ""

# The daemon and its standbys, tried in turn: host:port, or tls://host:port.
daemons:
  - 127.0.0.1:7477

# A copy of the daemon's data/bridge.secret.
secret-file: bridge.secret

# A PEM certificate to trust for tls://. Empty: the authorities that Java trusts.
tls-certificate: ""

# Matches at once. 0 makes this server a pure lobby.
max-matches: 50

# How long a match in the built-in arenas may last, for each round that is needed to win it.
# Then the side with more rounds wins, and equal sides draw.
time-limit-minutes: 15

# Whether players log in at the lobby spawn, and take no damage or hunger in its world while free.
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
  # Whether Duels, Neptune or ZonePractice Pro, if installed, runs the fights.
  enabled: true
  # Kits that have another name there, such as ["nodebuff = Pot PvP"]. Case and spaces never matter.
  kits: []
  # Its versions to use although kitqueue has not been checked with them, such as ["2.6"].
  try-versions: []

messages:
  unreachable: "&cMatchmaking is unreachable right now. Please try again shortly."
  command-in-match: "&cYou cannot use that during a match."
  nothing-to-forfeit: "&cYou are not in a match."
  last-minute: "&eOne minute left."
  time-up: "&eTime is up."
