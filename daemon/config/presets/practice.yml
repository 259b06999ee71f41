# A practice network: eight kits, each unranked, ranked and 2v2, in monthly seasons.
# Every other key has its default: `kitqueue schema --markdown` lists them.
# After an edit: `kitqueue check`, then `kitqueue reload`. A server's console calls it `kqdaemon`.

queue-types:
  unranked: {name: Unranked, icon: iron_sword, rated: false}
  ranked: {name: Ranked, icon: diamond_sword, teaser: false}  # wins-for-rated: 10 keeps alts out.
  2v2: {name: "2v2", icon: golden_sword, rated: false, players: 4, team-size: 2}

kit-defaults:
  types: [unranked, ranked, 2v2]  # /queue sumo and /qq join the first.

# Each key must be a kit that a game server has. The plugin's kits.yml has these eight.
kits:
  nodebuff: {name: NoDebuff, icon: splash_potion}
  sumo: {name: Sumo, icon: lead}
  boxing: {name: Boxing, icon: leather_chestplate}
  builduhc: {name: BuildUHC, icon: lava_bucket}
  gapple: {name: Gapple, icon: golden_apple}
  combo: {name: Combo, icon: pufferfish}
  archer: {name: Archer, icon: bow}
  classic: {name: Classic, icon: fishing_rod}

queue:
  result-buttons: true

elo:
  pair-by: skill
  global: mean
  matchmaking-follow-traffic: true
  matchmaking-look-past: 4

season:
  every-months: 1
  time-zone: UTC
  placement-matches: 5
  inactive-days: 7
  rewards:
    - {places: 1-3, kits: [global], message: "&6You placed #{place} in season {season}!"}
