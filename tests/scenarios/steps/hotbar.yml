# The lobby item opens the menu.
players: {Ann: {}}
steps:
  - {at: 1, player: Ann, use: queue}
expect:
  events: [{event: menu, at: 1, player: Ann}]
