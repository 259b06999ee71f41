package kitqueue.minestom;

import java.util.UUID;
import java.util.concurrent.CompletionStage;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.Platform;
import kitqueue.client.PlayerInfo;
import kitqueue.client.ProxyMessages;
import kitqueue.client.Referee;
import kitqueue.client.ServerStatus;
import kitqueue.client.Setup;
import kitqueue.client.UnfitException;
import net.minestom.server.entity.Player;

record MinestomPlatform(Players players, Venue venue, Commands commands) implements Platform {
  @Override
  public void setup(Setup setup) {
    commands.replace(setup);
  }

  @Override
  public ServerStatus status() {
    return venue.status();
  }

  @Override
  public PlayerInfo describe(UUID id) {
    Player player = players.get(id);
    return new PlayerInfo(player.getUsername())
        .address(player.getPlayerConnection().getRemoteAddress())
        .clientVersion(player.getPlayerConnection().getProtocolVersion())
        .locale(player.getSettings().locale().toString())
        .state(venue.stateOf(player))
        .level(player.getLevel())
        .ping(player.getLatency());
  }

  @Override
  public boolean hasPermission(UUID player, String node, boolean everyoneByDefault) {
    return venue.hasPermission(players.get(player), node, everyoneByDefault);
  }

  @Override
  public void transfer(UUID player, String server) {
    players.get(player).sendPluginMessage(ProxyMessages.CHANNEL, ProxyMessages.connect(server));
  }

  @Override
  public CompletionStage<Fight> host(Match match) {
    return venue.build(match).thenApply(layout -> fightIn(layout, match));
  }

  private Fight fightIn(Venue.Layout layout, Match match) {
    InstanceArena arena = new InstanceArena(players, venue, layout, match.kit());
    int spawns = layout.spawns().size();
    int sides = match.sides().size();
    if (spawns < sides) {
      arena.close();
      throw new UnfitException(
          "The arena has %d spawns, and this match needs %d.".formatted(spawns, sides));
    }
    return new Referee(match, arena);
  }
}
