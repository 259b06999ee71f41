# Ann leaves her lobby for the arena and never arrives. Bob waits on, with his wait intact.
config:
  kits: {sumo: {name: Sumo}}
servers: {west: {capacity: 0, transfers: lost}, east: {}}
players: {Ann: {server: west}, Bob: {server: east}}
steps:
  - {at: 0, player: Ann, type: /queue sumo}
  - {at: 0, player: Bob, type: /queue sumo}
until: 50
expect:
  events: [{event: transfer, player: Ann, server: east}, {event: cancelled}]
  never: [{event: start}]
  showing: [{event: action-bar, at: 50, player: Bob, text-has: ["00:50"]}]
