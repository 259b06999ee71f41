package kitqueue.paper.api;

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
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/**
 * The service for other plugins: {@code getServer().getServicesManager().load(Kitqueue.class)}.
 *
 * <p>Methods that return a future may be called on any thread; the rest belong on the main thread.
 * A plugin's claims and provider end when it is disabled.
 */
public interface Kitqueue {
  /** Keeps a player out of the queues until {@link #release}, or until they log out. */
  default void claim(Plugin owner, Player player) {
    claim(owner, player, PlayerState.CLAIMED);
  }

  /** Says what the player is doing. In {@link PlayerState#PVP_ZONE} they may still queue. */
  void claim(Plugin owner, Player player, PlayerState state);

  void release(Plugin owner, Player player);

  /** Has {@code provider} run its kits' matches, in place of the built-in arenas. One a plugin. */
  void provideFights(Plugin owner, FightProvider provider);

  /** The running match that the player is in. */
  Optional<Match> matchOf(Player player);

  /** That match's referee, if it is in a built-in arena: for a kit's own way to lose a round. */
  Optional<Referee> refereeOf(Player player);

  /** Acts as if the player had typed one of kitqueue's commands, such as {@code /queue sumo}. */
  void command(Player player, String line);

  /** Announces your plugin's party. No members disbands it. */
  void setParty(Player leader, Collection<UUID> members);

  /** See {@link Bridge#placeholders}. */
  CompletableFuture<Map<String, String>> placeholders(UUID player);

  /** See {@link Bridge#moveCoins}. */
  CompletableFuture<Long> moveCoins(String key, UUID player, long amount);

  /** See {@link Bridge#orderMatch}. */
  CompletableFuture<Void> orderMatch(String kit, List<List<UUID>> sides);

  boolean isConnected();
}
