package kitqueue.paper;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import kitqueue.client.Bridge;
import kitqueue.client.Match;
import kitqueue.client.PlayerState;
import kitqueue.client.Referee;
import kitqueue.paper.api.FightProvider;
import kitqueue.paper.api.Kitqueue;
import org.bukkit.Bukkit;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** The API's implementation. */
final class Service implements Kitqueue {
  private final Bridge bridge;
  private final Activities activities;
  private final Hosts hosts;

  Service(Bridge bridge, Activities activities, Hosts hosts) {
    this.bridge = bridge;
    this.activities = activities;
    this.hosts = hosts;
  }

  @Override
  public void claim(Plugin owner, Player player, PlayerState state) {
    requireMainThread();
    if (player.isOnline()) {
      activities.claim(owner, player.getUniqueId(), state);
      bridge.playerChanged(player.getUniqueId());
    }
  }

  @Override
  public void release(Plugin owner, Player player) {
    requireMainThread();
    activities.release(owner, player.getUniqueId());
    bridge.playerChanged(player.getUniqueId());
  }

  @Override
  public void provideFights(Plugin owner, FightProvider provider) {
    requireMainThread();
    hosts.add(owner, provider);
    bridge.statusChanged();
  }

  @Override
  public Optional<Match> matchOf(Player player) {
    requireMainThread();
    return bridge.matchOf(player.getUniqueId());
  }

  @Override
  public Optional<Referee> refereeOf(Player player) {
    requireMainThread();
    return bridge.refereeOf(player.getUniqueId());
  }

  @Override
  public void command(Player player, String line) {
    requireMainThread();
    bridge.command(player.getUniqueId(), line);
  }

  @Override
  public void setParty(Player leader, Collection<UUID> members) {
    requireMainThread();
    bridge.setParty(leader.getUniqueId(), members);
  }

  @Override
  public CompletableFuture<Map<String, String>> placeholders(UUID player) {
    return bridge.placeholders(player);
  }

  @Override
  public CompletableFuture<Long> moveCoins(String key, UUID player, long amount) {
    return bridge.moveCoins(key, player, amount);
  }

  @Override
  public CompletableFuture<Void> orderMatch(String kit, List<List<UUID>> sides) {
    return bridge.orderMatch(kit, sides);
  }

  @Override
  public boolean isConnected() {
    return bridge.isConnected();
  }

  private static void requireMainThread() {
    if (!Bukkit.isPrimaryThread()) {
      throw new IllegalStateException("Call this part of Kitqueue on the main thread");
    }
  }
}
