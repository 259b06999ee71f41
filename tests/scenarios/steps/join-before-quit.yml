# The proxy reports each arrival before the quit that goes with it. Nobody loses a place or a match.
config:
  kits: {sumo: {name: Sumo}}
proxy: join-first
servers: {lobby-1: {capacity: 0}, lobby-2: {capacity: 0}, arena: {lobby-spawn: false}}
players: {Ann: {}, Bob: {}}
steps:
  - {at: 0, player: Ann, type: /queue sumo}
  - {at: 5, player: Ann, state: available, server: lobby-2}
  - {at: 10, player: Bob, type: /queue sumo}
  - {at: 20, winner: Ann}
expect:
  matches: [{at: 11, server: arena, waits: [11, 1]}]
  events: [{event: result, winners: [Ann]}, {event: transfer, player: Ann, server: lobby-2}]
