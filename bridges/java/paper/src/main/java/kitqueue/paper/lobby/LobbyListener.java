package kitqueue.paper.lobby;

import java.util.function.Function;
import kitqueue.client.Bridge;
import kitqueue.client.PlayerState;
import kitqueue.paper.arena.Spots;
import kitqueue.venue.Venue;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.Listener;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.FoodLevelChangeEvent;
import org.bukkit.event.player.PlayerJoinEvent;
import org.bukkit.plugin.Plugin;

/** The {@code manage-lobby} setting: players arrive at the spawn, and are safe in its world. */
public final class LobbyListener implements Listener {
  private final Plugin plugin;
  private final Bridge bridge;
  private final Venue venue;
  private final Function<Player, PlayerState> states;

  public LobbyListener(
      Plugin plugin, Bridge bridge, Venue venue, Function<Player, PlayerState> states) {
    this.plugin = plugin;
    this.bridge = bridge;
    this.venue = venue;
    this.states = states;
  }

  @EventHandler
  public void onJoin(PlayerJoinEvent event) {
    sendToSpawn(event.getPlayer());
  }

  @EventHandler(ignoreCancelled = true)
  public void onDamage(EntityDamageEvent event) {
    if (isSheltered(event.getEntity()) && !event.getCause().name().equals("KILL")) {
      event.setCancelled(true);
      if (event.getCause() == EntityDamageEvent.DamageCause.VOID) {
        sendToSpawn((Player) event.getEntity());
      }
    }
  }

  @EventHandler(ignoreCancelled = true)
  public void onHunger(FoodLevelChangeEvent event) {
    event.setCancelled(
        isSheltered(event.getEntity())
            && event.getFoodLevel() < ((Player) event.getEntity()).getFoodLevel());
  }

  private void sendToSpawn(Player player) {
    Arrivals.onceSettled(
        plugin, bridge, player, () -> Spots.lobby(venue).ifPresent(player::teleport));
  }

  private boolean isSheltered(Entity entity) {
    return entity instanceof Player
        && venue
            .lobby()
            .filter(spawn -> spawn.world.equals(entity.getWorld().getName()))
            .isPresent()
        && states.apply((Player) entity) == PlayerState.AVAILABLE
        && !bridge.matchOf(entity.getUniqueId()).isPresent();
  }
}
