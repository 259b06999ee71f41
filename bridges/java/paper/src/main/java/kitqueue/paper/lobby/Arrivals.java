package kitqueue.paper.lobby;

import kitqueue.client.Bridge;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Puts work off for a tick, since a teleport during a login or a respawn is undefined. */
public final class Arrivals {
  private Arrivals() {}

  /** Does nothing if by then the player has left, or is in a match. */
  public static void onceSettled(Plugin plugin, Bridge bridge, Player player, Runnable work) {
    plugin
        .getServer()
        .getScheduler()
        .runTask(
            plugin,
            () -> {
              if (player.isOnline() && !bridge.matchOf(player.getUniqueId()).isPresent()) {
                work.run();
              }
            });
  }
}
