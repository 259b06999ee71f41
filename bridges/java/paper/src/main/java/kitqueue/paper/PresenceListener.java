package kitqueue.paper;

import java.util.Collections;
import kitqueue.client.Bridge;
import kitqueue.client.Display;
import kitqueue.paper.arena.Belongings;
import kitqueue.paper.compat.Players;
import kitqueue.paper.lobby.Arrivals;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerJoinEvent;
import org.bukkit.event.player.PlayerQuitEvent;
import org.bukkit.event.server.PluginDisableEvent;
import org.bukkit.plugin.Plugin;

/** Players and plugins coming and going. */
final class PresenceListener implements Listener {
  private final Plugin plugin;
  private final Bridge bridge;
  private final Display display;
  private final Belongings belongings;
  private final Activities activities;
  private final Hosts hosts;

  PresenceListener(
      Plugin plugin,
      Bridge bridge,
      Display display,
      Belongings belongings,
      Activities activities,
      Hosts hosts) {
    this.plugin = plugin;
    this.bridge = bridge;
    this.display = display;
    this.belongings = belongings;
    this.activities = activities;
    this.hosts = hosts;
  }

  /** This runs first, so that other plugins find the player's own things, even after a crash. */
  @EventHandler(priority = EventPriority.LOWEST)
  public void beforeJoin(PlayerJoinEvent event) {
    recover(event.getPlayer());
  }

  /** This runs last, so that other plugins have given their permissions and made their claims. */
  @EventHandler(priority = EventPriority.MONITOR)
  public void afterJoin(PlayerJoinEvent event) {
    if (event.getPlayer().isOnline()) {
      bridge.playerJoined(event.getPlayer().getUniqueId());
    }
  }

  /** This runs first, so that whoever saves the inventory next saves the player's own. */
  @EventHandler(priority = EventPriority.LOWEST)
  public void beforeQuit(PlayerQuitEvent event) {
    Player player = event.getPlayer();
    Players.whileQuitting(
        player,
        () -> {
          bridge.playerQuit(player.getUniqueId());
          belongings.restore(player);
        });
  }

  @EventHandler(priority = EventPriority.MONITOR)
  public void afterQuit(PlayerQuitEvent event) {
    activities.forget(event.getPlayer().getUniqueId());
  }

  @EventHandler
  public void onDisable(PluginDisableEvent event) {
    hosts.forget(event.getPlugin());
    activities.forget(event.getPlugin());
  }

  void recover(Player player) {
    belongings.recover(player);
    display.hotbar(player.getUniqueId(), null);
    display.hotbarExtras(player.getUniqueId(), Collections.emptyList());
    Arrivals.onceSettled(plugin, bridge, player, () -> belongings.restore(player));
  }
}
