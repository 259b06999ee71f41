package kitqueue.paper.arena;

import java.util.Optional;
import java.util.UUID;
import kitqueue.client.Bridge;
import kitqueue.client.Referee;
import kitqueue.venue.Rule;
import org.bukkit.Location;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Player;

/** A player in a built-in arena. Those in another plugin's fight are left to that plugin. */
final class Fighter {
  final Player player;
  final UUID id;
  final Referee referee;
  final PaperArena arena;

  private Fighter(Player player, Referee referee) {
    this.player = player;
    this.id = player.getUniqueId();
    this.referee = referee;
    this.arena = (PaperArena) referee.arena();
  }

  static Optional<Fighter> of(Bridge bridge, Entity entity) {
    if (!(entity instanceof Player)) {
      return Optional.empty();
    }
    return bridge
        .refereeOf(entity.getUniqueId())
        .filter(referee -> referee.arena() instanceof PaperArena)
        .map(referee -> new Fighter((Player) entity, referee));
  }

  boolean isFighting() {
    return referee.isFighting(id);
  }

  boolean has(Rule rule) {
    return arena.kit.has(rule);
  }

  boolean mayBeAt(Location place) {
    return arena.copy.region.isInOrAbove(Spots.of(place));
  }

  /** Whether the kit's delay after the last hit is still running. */
  boolean isImmune() {
    return arena.hits.wasHitWithin(id, arena.kit.hitDelayTicks, arena.now());
  }

  /** Returns how many hits they have now taken in this round. */
  int takeHit(UUID attacker) {
    return arena.hits.land(attacker, id, arena.now());
  }

  /** The kill goes to whoever hit them last, if that was recent. */
  void defeat() {
    referee.defeat(id, arena.hits.killerOf(id, arena.now()));
  }
}
