# The machine's clock is corrected past the month's end. The season ends, and no wait grows.
start: "2026-01-20 12:00"
config:
  kits: {sumo: {name: Sumo}, boxing: {name: Boxing, rated: false}}
  season: {every-months: 1}
players: {Ann: {}}
steps:
  - {at: 0, player: Ann, type: /queue sumo}
  - {at: 5, clock: 86400}
  - {at: 20, clock: 1036800}
  - {at: 100, clock: -1036800}
  - {at: 15, player: Ann, type: /leavequeue}
until: 1300000
expect:
  events: [{event: season, season: 2, at: 22}]
  never: [{event: season, season: 3}]
  showing: [{event: action-bar, at: 10, player: Ann, text-has: ["00:10"]}]
