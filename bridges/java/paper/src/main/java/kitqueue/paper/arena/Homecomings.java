package kitqueue.paper.arena;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Knows who has only just come back from an arena. Opponents often land on the same spot, still
 * clicking, and a blow there could cost one of them their own life and things.
 */
public final class Homecomings {
  /** Three seconds, which is as long as Minecraft protects a player who has respawned. */
  private static final int GRACE_TICKS = 60;

  private final Map<UUID, Integer> ticksLeft = new HashMap<>();

  void add(UUID player) {
    ticksLeft.put(player, GRACE_TICKS);
  }

  public boolean isJustBack(UUID player) {
    return ticksLeft.containsKey(player);
  }

  public void tick() {
    ticksLeft.replaceAll((player, left) -> left - 1);
    ticksLeft.values().removeIf(left -> left == 0);
  }
}
