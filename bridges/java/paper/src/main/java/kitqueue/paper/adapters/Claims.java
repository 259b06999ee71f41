package kitqueue.paper.adapters;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import kitqueue.client.PlayerState;
import kitqueue.client.practice.Watch;
import kitqueue.paper.api.Kitqueue;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Claims the players who are busy in one practice plugin, on that plugin's behalf. */
final class Claims {
  private final Plugin plugin;
  private final Watch watch;
  private final Kitqueue kitqueue;
  private final Map<UUID, PlayerState> states = new HashMap<>();

  Claims(Plugin plugin, Watch watch, Kitqueue kitqueue) {
    this.plugin = plugin;
    this.watch = watch;
    this.kitqueue = kitqueue;
  }

  void update() {
    for (Player player : plugin.getServer().getOnlinePlayers()) {
      PlayerState state = watch.stateOf(player);
      if (states.put(player.getUniqueId(), state) != state) {
        kitqueue.claim(plugin, player, state);
      }
    }
  }

  void forget(Player player) {
    states.remove(player.getUniqueId());
  }
}
