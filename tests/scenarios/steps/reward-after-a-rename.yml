# The winner changes name before the season ends. Her prize follows her account.
config:
  kits: {sumo: {name: Sumo}}
  season: {rewards: [{places: 1, commands: ["give {player} diamond"]}]}
servers: {shop: {runs-commands: false, capacity: 0}, lobby: {}}
players: {Ann: {server: lobby}, Bob: {server: lobby}}
steps:
  - {at: 0, player: Ann, type: /queue sumo}
  - {at: 0, player: Bob, type: /queue sumo}
  - {at: 10, winner: Ann}
  - {at: 20, player: Ann, rename: Annie}
  - {at: 30, admin: rotate-season, keep: 0.5}
  - {at: 200, player: Ann, type: /queue sumo}
  - {at: 200, player: Bob, type: /queue sumo}
  - {at: 210, winner: Ann}
expect:
  events:
    - {event: command, server: lobby, text: give Annie diamond}
    - {event: rating, at: 210, player: Ann, before: 1008}
  never: [{event: command, server: shop}]
