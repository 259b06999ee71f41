package kitqueue.paper;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import kitqueue.client.PlayerState;
import org.bukkit.GameMode;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** What players are doing outside matches, as other plugins and the kit editor tell it. */
final class Activities {
  /** The kit that each player is editing. */
  final Map<UUID, String> editing = new HashMap<>();

  private final Map<UUID, Map<Plugin, PlayerState>> claims = new HashMap<>();

  /** If several states apply to the player, this gives the one that is least free. */
  PlayerState stateOf(Player player) {
    List<PlayerState> states =
        new ArrayList<>(claims.getOrDefault(player.getUniqueId(), Collections.emptyMap()).values());
    states.add(
        editing.containsKey(player.getUniqueId())
            ? PlayerState.EDITING_KIT
            : PlayerState.AVAILABLE);
    if (player.getGameMode() == GameMode.SPECTATOR) {
      states.add(PlayerState.SPECTATING);
    }
    return Collections.max(states);
  }

  void claim(Plugin owner, UUID player, PlayerState state) {
    claims.computeIfAbsent(player, id -> new HashMap<>()).put(owner, Objects.requireNonNull(state));
  }

  void release(Plugin owner, UUID player) {
    claims.getOrDefault(player, new HashMap<>()).remove(owner);
  }

  void forget(UUID player) {
    claims.remove(player);
    editing.remove(player);
  }

  void forget(Plugin owner) {
    claims.values().forEach(byPlugin -> byPlugin.remove(owner));
  }
}
