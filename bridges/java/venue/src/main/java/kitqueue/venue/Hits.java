package kitqueue.venue;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The blows that players have taken in one round. Times are in game ticks. */
public final class Hits {
  /** As long as Minecraft credits a kill to the last attacker. */
  private static final int CREDIT_TICKS = 100;

  private final Map<UUID, Taken> byVictim = new HashMap<>();

  private final Map<UUID, Integer> landed = new HashMap<>();

  private static final class Taken {
    int count;
    long lastAt;
    UUID lastFrom;
  }

  /** Returns how many the victim has now taken. */
  public int land(UUID attacker, UUID victim, long now) {
    Taken taken = byVictim.computeIfAbsent(victim, id -> new Taken());
    taken.lastAt = now;
    taken.lastFrom = attacker;
    landed.merge(attacker, 1, Integer::sum);
    return ++taken.count;
  }

  /** Whether anyone has been hit in or after that tick. */
  public boolean landedSince(long tick) {
    return byVictim.values().stream().anyMatch(taken -> taken.lastAt >= tick);
  }

  public int landedBy(UUID attacker) {
    return landed.getOrDefault(attacker, 0);
  }

  public int takenBy(UUID victim) {
    return byVictim.containsKey(victim) ? byVictim.get(victim).count : 0;
  }

  public boolean wasHitWithin(UUID victim, int ticks, long now) {
    return byVictim.containsKey(victim) && now - byVictim.get(victim).lastAt < ticks;
  }

  /** Returns who hit the victim last, or null if that was not recent. */
  public UUID killerOf(UUID victim, long now) {
    return wasHitWithin(victim, CREDIT_TICKS, now) ? byVictim.get(victim).lastFrom : null;
  }

  public void clear() {
    byVictim.clear();
    landed.clear();
  }
}
