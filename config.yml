# kitqueue's settings. A key that you leave out keeps the value shown here.
# After an edit: `kitqueue check`, then `kitqueue reload`. Paths are relative to this file.
# Put text in quotes when it has colours: "&aSumo", "&#ff8800Sumo" or "<green>Sumo".

# The language for players whose own is not in lang/.
language: en

# The kits. Yours replace all of these. The key is what players type: /queue sumo.
# A kit can set any key of `kit-defaults`, and override keys of `elo`, `priority-score`, `groups`
# and `regions` in a section of that name.
kits:
  sumo: {name: Sumo, category: Duels, icon: lead}
  nodebuff: {name: NoDebuff, category: Duels, icon: splash_potion}
  boxing: {name: Boxing, category: Duels, icon: leather_chestplate}
  archer: {name: Archer, category: Duels, icon: bow}
  builduhc: {name: BuildUHC, category: Duels, icon: lava_bucket}
  bridge:
    name: Bridge
    category: Duels
    icon: blue_terracotta
    rounds-to-win: 3
    elo: {model: match-length}
  classic: {name: Classic, category: Casual, icon: iron_sword, rated: false}
  wager: {name: Wager, category: Casual, icon: gold_ingot, rated: false, stake: 100}
  doubles: {name: Doubles, category: Teams, icon: shield, players: 4, team-size: 2}
  skywars:
    name: SkyWars
    category: Free for all
    icon: ender_eye
    mode: priority-score
    priority-score: {min-players: 2, max-wait-seconds: 60}
  spleef: {name: Spleef, category: Free for all, icon: diamond_shovel, mode: groups}

# Ways to offer one kit, each with a queue of its own. A type can set what a kit can, and wins
# over the kit. Its name and icon are its page in the menu:
#   unranked: {name: Unranked, rated: false}
#   ranked: {name: Ranked, icon: diamond_sword, wins-for-rated: 10}
queue-types: {}

# What a kit has unless it says otherwise.
kit-defaults:
  # The name that players see. Empty: the kit's key.
  name:
  # Its page in the menu.
  category: Duels
  # Its item in the menu.
  icon: iron_sword
  # false hides the kit and refuses every join.
  enabled: true
  # false keeps the kit's ratings on show but closes its queue.
  queue: true
  # How opponents are found: mmr, priority-score or groups.
  mode: mmr
  # Whether its matches change ratings.
  rated: true
  # Players in a match. Empty: two teams in mmr, else 8.
  players:
  # Players on a side. With 1 and more than two players, it is a free-for-all.
  team-size: 1
  # The first side to win this many rounds wins the match.
  rounds-to-win: 1
  # Coins that each player puts in the pot.
  stake: 0
  # When a player quits mid-match: forfeit, or suspend to leave a two-sided match for /resume.
  on-quit: forfeit
  # A permission that players need for this kit. Empty: none.
  permission:
  # Whether the boss bar may name those who wait here. Switch it off for ranked play, where it
  # helps players to pick their opponents.
  teaser: true
  # Its queue types. /queue with the kit alone joins the first.
  types: []
  # Wins that a player needs for this kit. Empty: as in `queue`.
  wins-for-rated:
  # The highest ping for this kit, besides that in `queue`. Empty: any.
  max-ping:
    # How far apart opponents' pings may be in this kit. Empty: as in `queue`.
  max-ping-difference:

# Each category's item on the menu's first page. A category not listed here has its first kit's icon.
category-icons:
  Duels: diamond_sword

# Joining a queue, and what happens from there to the fight.
queue:
  # Whether a boss bar shows the lobby who is waiting.
  teaser-enabled: true
  # Seconds for which the boss bar shows each player.
  teaser-rotation-seconds: 5
  # How many of a player's kits the boss bar names. It sums up the rest as +N.
  teaser-max-kits-shown: 3
  # Game ticks (20 a second) from "match found" to the start, when no arena is cloned.
  no-clone-extra-delay: 40
  # Seconds that a server has to provide an arena before the next one is asked.
  arena-timeout-seconds: 20
  # Seconds that players have to reach the arena's server.
  transfer-timeout-seconds: 20
  # Seconds of countdown before each round.
  countdown-seconds: 3
  # The wait after leaving a found match: the first time, the second, and so on.
  dodge-cooldown-seconds: [0, 30, 120, 600]
  # Minutes after which those dodges are forgotten.
  dodge-forget-minutes: 60
  # Seconds that players have to accept a found match. 0: no ready check.
  ready-check-seconds: 0
  # Wins, in any kits, that a player needs before rated kits open. Wins against their own
  # address, in challenges, or beyond two a day against one opponent do not count.
  wins-for-rated: 0
  # The highest ping that may queue, in milliseconds. Empty: any.
  max-ping:
  # How far apart opponents' pings may be, in milliseconds. It widens as the radius does.
  # Empty: any.
  max-ping-difference:
  # Queues that one player may wait in at once. Empty: all.
  max-kits:
  # Rated matches that one player may play in a day of `season.time-zone`. Empty: any number.
  rated-matches-a-day:
  # Whether /block holds in rated queues too. That lets a player dodge the strong.
  block-in-rated: false
  # Whether a result is followed by lines to click: queue again, and rematch.
  result-buttons: false
  # The lobby item that opens the menu. Empty: no item.
  hotbar-item: iron_sword
  # That item's slot, from 0 to 8.
  hotbar-slot: 0
  # The lobby item that leaves all queues, shown while a player waits. Empty: no item.
  leave-item: barrier
  # That item's slot, from 0 to 8.
  leave-slot: 8

# Ratings, and pairing by rating in `mode: mmr`.
elo:
  # rating, or skill: a hidden estimate that carries across kits and seasons, and is learnt in
  # unrated queues too. `kitqueue backtest` says whether it would help you.
  pair-by: rating
  # The rating gap that a player accepts on joining.
  matchmaking-base-radius: 150
  # How much the radius grows at each step.
  matchmaking-expand-rate: 50
  # Seconds between steps.
  matchmaking-expand-interval-seconds: 15
  # The radius stops growing here.
  matchmaking-max-radius: 600
  # true sets each player's radius by how many players of their strength have queued lately: narrow
  # when the queue is busy, wide when it is quiet. It replaces the base radius and its steps.
  matchmaking-follow-traffic: false
  # true pairs any gap.
  matchmaking-ignore-elo: false
  # Whose radius a pair must fit: the wider or the narrower.
  matchmaking-radius-rule: wider
  # If `anti-boost` forbids the nearest opponent, how many more are tried. Try 4 on a small server.
  matchmaking-look-past: 0
  # On a busy kit, seconds that a distant pair waits for someone closer. 0: no hold.
  matchmaking-hold-seconds: 0
  # A pair more than this far apart is distant.
  matchmaking-hold-gap: 25
  # A kit is busy from this many joins a minute.
  matchmaking-hold-joins-per-minute: 60
  # elo, or match-length, where longer matches move ratings more.
  model: elo
  # How the global rating is made: mean or total. The mean is over all rated queues, and an unplayed
  # one counts at its start. The total is the start plus each queue's distance from its start.
  global: mean
  # A new player's rating.
  starting-rating: 1000
  # The most that one match moves a rating under `elo`.
  k-factor: 32
  # How many times faster a new player's rating moves. Empty: 1 for elo, 5 for match-length.
  newcomer-boost:
  # The experience at which that boost has faded away. A rated match adds its rounds-to-win.
  newcomer-experience: 500
  # Who may not be opponents in a rated or staked kit.
  anti-boost:
    # Players on one address (one /64 for IPv6).
    same-ip: true
    # Addresses or CIDR ranges that same-ip lets through, for a LAN party or a test.
    exempt-ips: []
    # Seconds from the end of a match until its players may meet again.
    recent-opponent-seconds: 120

# Matching by level, K/D and win rate in `mode: priority-score`.
priority-score:
  # What a player's level counts for. The score is the sum of level, K/D and win rate, weighted.
  level-weight: 0.5
  # What their kills per death count for.
  kd-weight: 0.3
  # What their win rate (0 to 1) counts for.
  win-rate-weight: 0.2
  # Score points that a millisecond of ping is worth, as a second axis. 0: ping is ignored.
  ping-weight: 0
  # How far a search reaches at first, each way.
  base-range: 10
  # Seconds between widenings.
  widen-interval-seconds: 5
  # What each of the first widenings adds.
  slow-widen: 2
  # How many widenings are slow.
  slow-steps: 4
  # What each later widening adds.
  fast-widen: 6
  # The fewest players for a match once max-wait-seconds has passed. Empty: only full matches.
  min-players:
  # Seconds of waiting after which a smaller match may start. Empty: at once.
  max-wait-seconds:

# Filling open groups by skill level in `mode: groups`.
groups:
  # The lowest rating of each skill level.
  skill-levels: [0, 800, 1100, 1400, 1700]
  # Seconds after which a group that is not full plays anyway.
  max-wait-seconds: 30
  # The fewest players with which such a group plays.
  min-players: 2
  # Seconds for which a party, in any mode, awaits a member who is not free.
  party-wait-seconds: 30

# For a network whose servers report a region. If none does, these keys change nothing.
regions:
  # Seconds that two players of different regions must both have waited before they may meet.
  cross-seconds: 45
  # The ping that is added between two regions, in milliseconds, unless `distances` has a figure.
  distance-ms: 100
  # That ping for single pairs of regions, in either order, such as {eu: {na: 90, asia: 220}}.
  distances: {}

# Friends who queue together, with /party.
party:
  # The most players in a party.
  max-size: 8
  # Seconds for which an invitation holds.
  invite-seconds: 60

# Other limits for those who have a permission. With several, the highest counts:
#   ranks.vip: {max-kits: 8, party-size: 16, rated-matches-a-day: 50}
perks: {}

# Other names for commands, or off, for a server whose own plugin has them. Players' texts
# then use the new names.
#   party: off
#   stats: [kstats, ks]
commands: {}

# Choosing the server for a match.
servers:
  # A server's cost is the worst ping to it plus this × its load (0 to 1). The cheapest hosts.
  load-weight-ms: 100
  # Seconds that a player who leaves one server has to reach another, keeping queues and party.
  hop-seconds: 3
  # Seconds for which a server is passed over after failing an arena: once, twice, and so on.
  backoff-seconds: [5, 15, 60, 300]

# The ladder, from the bottom. Each rank is split evenly into its divisions, up to the next rank.
ranks:
  - {name: Copper, from: 500, divisions: 4, colour: "&#c87533", icon: "●"}
  - {name: Iron, from: 740, divisions: 4, colour: "&7", icon: "■"}
  - {name: Gold, from: 980, divisions: 4, colour: "&6", icon: "▲"}
  - {name: Titanium, from: 1220, divisions: 4, colour: "&9", icon: "◆"}
  - {name: Diamond, from: 1460, divisions: 4, colour: "&b", icon: "✦"}
  - {name: Nova, from: 1700, divisions: 1, colour: "&d", icon: "★"}

# Matches that were interrupted. Players can finish them with /resume until they are resolved.
unfinished:
  # Seconds of silence from a server after which its matches are unfinished.
  silence-seconds: 60
  # Minutes until an unfinished match with a stake is resolved by winning chance.
  staked-minutes: 10
  # Days until an unfinished rated match is resolved.
  rated-days: 3
  # Days until an unfinished unrated match is resolved.
  unrated-days: 10
  # A player cannot queue with this many unfinished matches that they have not asked to /resume.
  max-per-player: 3
  # A page with your rules, linked from the reminders. Empty: no link.
  info-url:

# A rotation archives the leaderboards and resets the ratings.
season:
  # Where the days and months are counted, such as Europe/Berlin.
  time-zone: UTC
  # When to rotate, such as "2027-03-01 18:00". A date that is already past does nothing.
  rotate-at:
  # Days between rotations after that one. Empty: just once.
  every-days:
  # Months between rotations. Without rotate-at, they fall at midnight on the 1st.
  every-months:
  # Rated matches that a player needs in a season to be on a leaderboard.
  placement-matches: 1
  # Days without a rated match after which a player is off the leaderboards until they play again.
  # Empty: never.
  inactive-days:
  # Prizes for `places` or a `rank`, on the leaderboards in `kits`: global, each, or kits by name.
  #   - {places: 1-3, kits: [each], coins: 500, message: "&6You placed {place} in {kit}!"}
  #   - {rank: Nova, commands: ["lp user {player} parent add nova"]}
  #   - {places: 1, commands: ["give {player} diamond 3"], wait-for-login: true}
  rewards: []
  # The share of a rating's distance from the start that a new season keeps: 0 resets fully.
  keep: 0
  # Minutes before a scheduled rotation at which players are told.
  notice-minutes: [1440, 60, 10, 1]
  # Seconds that running matches get to finish. Those still running are then resolved by chance.
  drain-seconds: 600

# Knockout tournaments. Staff open one with /tournament host, or it opens on a schedule.
tournament:
  # Seconds for which sign-up stays open, unless the host starts the tournament sooner.
  sign-up-seconds: 120
  # Seconds of rest that entrants get before each match.
  break-seconds: 10
  # An entrant who is not free to play for this many seconds forfeits the match.
  no-show-seconds: 60
  # A match that lasts longer than this many minutes goes to the side that is more likely to win.
  match-minutes: 30
  # The rounds that a side needs to win the final. Empty: as in the kit.
  final-rounds-to-win:
  # Prizes by place. The semi-finals' losers share place 3, and the quarter-finals' share place 5.
  #   - {places: 1, coins: 500, message: "&6You won the {kit} tournament!"}
  rewards: []
  # Tournaments that open by themselves. `at` is when sign-up opens, in `season.time-zone`.
  #   - {kit: sumo, at: "2027-03-06 18:00", every-days: 7}
  schedule: []

# Where game servers connect. Changing an address, here or below, needs a restart.
bridge:
  # The address to listen on. 0.0.0.0 lets other machines in: set up TLS first.
  host: 127.0.0.1
  # The port to listen on. 0: any free port.
  port: 7477
  # A Unix socket to listen on as well. Empty: none.
  unix-socket:
  # The secret that any game server may use. It is generated if the file is missing.
  # Empty: only the servers below may connect.
  secret-file: data/bridge.secret
  # Servers with a secret of their own, which may do only what their scopes allow:
  #   lobby-1: {secret-file: data/lobby-1.secret, scopes: [admin, coins, rewards]}
  servers: {}
  # A PEM certificate, to switch TLS on.
  tls-certificate:
  # The certificate's private key.
  tls-key:

# The dashboard, the metrics and the API that the admin commands use.
http:
  # The address to listen on.
  host: 127.0.0.1
  # The port to listen on. 0: any free port.
  port: 7478
  # The token that may do everything. It is generated if the file is missing.
  admin-token-file: data/admin.token
  # The token that may only look.
  read-token-file: data/read.token
  # Whether anyone may see the leaderboards, players' pages and tournaments, at /leaderboard.
  public-leaderboard: false
  # Websites that may embed the public pages and fetch their JSON, such as https://example.com.
  public-origins: []

# Where ratings, coins and matches are kept.
store:
  # A SQLite file, or postgresql://user@host/database.
  url: data/kitqueue.db
  # Daemons on one PostgreSQL database with the same realm are a leader and its standbys.
  # With different realms they are all active, and share ratings, coins, seasons and locks.
  realm: main

# Addresses to post news to, as json or for discord. `events` may hold season, result, winners,
# rank, tournament, top, waiting, ban and refund.
#   - {url: "https://example.com/hook", format: discord, events: [winners, rank], kits: [sumo]}
webhooks: []

# What the daemon prints.
log:
  # debug, info, warning or error.
  level: info
  # text, or json for one object a line.
  format: text
