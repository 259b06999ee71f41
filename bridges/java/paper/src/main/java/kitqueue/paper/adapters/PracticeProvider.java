package kitqueue.paper.adapters;

import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.logging.Logger;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.practice.Adapter;
import kitqueue.client.practice.Fighters;
import kitqueue.client.practice.KitNames;
import kitqueue.client.practice.PracticeHost;
import kitqueue.paper.api.FightProvider;
import kitqueue.paper.compat.Players;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Offers one practice plugin's arenas to kitqueue, and gives its adapter the Bukkit players. */
final class PracticeProvider implements FightProvider, Fighters {
  private final PracticeHost host;

  PracticeProvider(Plugin plugin, Adapter adapter, KitNames kits, Logger log) {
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

  void settle() {
    host.settle();
  }
}
