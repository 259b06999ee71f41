package kitqueue.paper.arena;

import java.util.UUID;
import kitqueue.client.Bridge;
import kitqueue.paper.compat.Players;
import kitqueue.venue.Rule;
import org.bukkit.Location;
import org.bukkit.entity.Player;
import org.bukkit.event.Cancellable;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityDamageEvent.DamageCause;
import org.bukkit.event.entity.EntityRegainHealthEvent;
import org.bukkit.event.entity.EntityRegainHealthEvent.RegainReason;
import org.bukkit.event.entity.FoodLevelChangeEvent;
import org.bukkit.event.entity.PlayerDeathEvent;
import org.bukkit.event.player.PlayerMoveEvent;

/** Who may hurt whom, and the ways to lose a round. */
public final class CombatListener implements Listener {
  static final int BOXING_HITS = 100;

  /** Too little to see on the health bar, but enough for Paper to count it as a hit. */
  private static final double TOKEN_DAMAGE = 1e-4;

  private final Bridge bridge;

  public CombatListener(Bridge bridge) {
    this.bridge = bridge;
  }

  /** This runs last, so that it sees the damage as other plugins have changed it. */
  @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
  public void onDamage(EntityDamageEvent event) {
    Fighter victim = Fighter.of(bridge, event.getEntity()).orElse(null);
    if (victim == null) {
      return;
    }
    Player cause = Players.attacker(event);
    UUID attacker = cause == null || cause.equals(victim.player) ? null : cause.getUniqueId();
    if (attacker == null ? !victim.isFighting() : !lands(event, attacker, victim)) {
      event.setCancelled(true);
      return;
    }
    int hits = attacker == null ? 0 : victim.takeHit(attacker);
    // Paper drops a hit, with its knockback, if it had no damage both before and after this event.
    boolean weightless = attacker != null && event.getDamage() == 0;
    if (weightless) {
      event.setDamage(TOKEN_DAMAGE);
    }
    if (isHarmless(victim)) {
      event.setDamage(weightless ? TOKEN_DAMAGE : 0);
      if (victim.has(Rule.BOXING) && hits >= BOXING_HITS) {
        victim.defeat();
      }
    } else if (event.getFinalDamage() >= victim.player.getHealth() && !holdsTotem(victim)) {
      // So they never die: no drops, and no death screen.
      event.setCancelled(true);
      victim.defeat();
    }
  }

  /** A death that no damage foretold, such as by a command. Paper can undo it. */
  @EventHandler(priority = EventPriority.LOWEST)
  public void onDeath(PlayerDeathEvent event) {
    Fighter.of(bridge, event.getEntity())
        .ifPresent(
            fighter -> {
              if (event instanceof Cancellable) {
                Cancellable.class.cast(event).setCancelled(true);
              }
              event.getDrops().clear();
              event.setDroppedExp(0);
              fighter.defeat();
            });
  }

  @EventHandler(ignoreCancelled = true)
  public void onMove(PlayerMoveEvent event) {
    Fighter fighter = Fighter.of(bridge, event.getPlayer()).orElse(null);
    if (fighter == null) {
      return;
    }
    Location from = event.getFrom();
    Location to = event.getTo();
    if (fighter.referee.isCountingDown()) {
      if (from.getX() != to.getX() || from.getZ() != to.getZ()) {
        event.setTo(
            new Location(
                to.getWorld(), from.getX(), to.getY(), from.getZ(), to.getYaw(), to.getPitch()));
      }
    } else if (!fighter.isFighting()) {
      event.setCancelled(!fighter.mayBeAt(to));
    } else if (!fighter.mayBeAt(to) || fighter.has(Rule.WATER_LOSES) && isWater(to)) {
      fighter.defeat();
    }
  }

  @EventHandler(ignoreCancelled = true)
  public void onHunger(FoodLevelChangeEvent event) {
    event.setCancelled(
        Fighter.of(bridge, event.getEntity())
            .filter(it -> it.has(Rule.NO_HUNGER) && event.getFoodLevel() < it.player.getFoodLevel())
            .isPresent());
  }

  @EventHandler(ignoreCancelled = true)
  public void onHeal(EntityRegainHealthEvent event) {
    event.setCancelled(
        event.getRegainReason() == RegainReason.SATIATED
            && Fighter.of(bridge, event.getEntity())
                .filter(it -> it.has(Rule.NO_REGEN))
                .isPresent());
  }

  private static boolean lands(EntityDamageEvent event, UUID attacker, Fighter victim) {
    // A server lets a hit through immunity if it is harder than the last, and any is harder than 0.
    return victim.referee.mayHurt(attacker, victim.id)
        && !(isHarmless(victim) && victim.isImmune())
        && !(victim.has(Rule.NO_HITS) && event.getCause() != DamageCause.PROJECTILE);
  }

  private static boolean isHarmless(Fighter fighter) {
    return fighter.has(Rule.NO_DAMAGE) || fighter.has(Rule.BOXING);
  }

  // By name, since these materials were renamed in 1.13.
  private static boolean holdsTotem(Fighter fighter) {
    return Players.held(fighter.player).anyMatch(it -> it.getType().name().startsWith("TOTEM"));
  }

  private static boolean isWater(Location place) {
    return place.getBlock().getType().name().endsWith("WATER");
  }
}
