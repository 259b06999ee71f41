package kitqueue.paper.adapters;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.logging.Logger;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.PlayerState;
import kitqueue.client.practice.Adapter;
import kitqueue.client.practice.Fighters;
import kitqueue.client.practice.KitNames;
import kitqueue.client.practice.PracticeHost;
import kitqueue.paper.api.FightProvider;
import kitqueue.paper.api.Kitqueue;
import kitqueue.paper.compat.Players;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Uses kitqueue's API on behalf of one practice plugin. */
final class PracticeProvider implements FightProvider, Fighters {
  private final Plugin plugin;
  private final Kitqueue kitqueue;
  private final PracticeHost host;
  private final Map<UUID, PlayerState> claims = new HashMap<>();

  PracticeProvider(Plugin plugin, Adapter adapter, KitNames kits, Kitqueue kitqueue, Logger log) {
    this.plugin = plugin;
    this.kitqueue = kitqueue;
    this.host = new PracticeHost(plugin.getName(), adapter, kits, this, log);
  }

  @Override
  public boolean hosts(String kit) {
    return host.hosts(kit);
  }

  @Override
  public CompletionStage<Fight> host(Match match) {
    return host.host(match);
  }

  @Override
  public Player get(UUID id) {
    return Players.byId(id);
  }

  @Override
  @SuppressWarnings("deprecation") // 1.8 has no attributes.
  public double health(UUID id) {
    return get(id).getHealth() / get(id).getMaxHealth();
  }

  @Override
  public void respawn(UUID id) {
    Players.revive(get(id));
  }

  @Override
  public void claim(UUID id, PlayerState state) {
    if (claims.put(id, state) != state) {
      kitqueue.claim(plugin, get(id), state);
    }
  }

  void watchEveryone() {
    plugin.getServer().getOnlinePlayers().forEach(player -> host.watch(player.getUniqueId()));
  }

  void forget(Player player) {
    claims.remove(player.getUniqueId());
  }

  void settle() {
    host.settle();
  }
}
